import type { Run, Step, StepAction, Usage } from "../contract/runs.ts";

const MAX_QUOTED = 60;

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function describeDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function describeUsage({ modelCalls, inputTokens, outputTokens }: Usage): string {
  if (modelCalls === 0) return "no model calls";
  return `${plural(modelCalls, "model call")}, ${plural(inputTokens + outputTokens, "token")}`;
}

export function durationOf({ startedAt, endedAt }: Pick<Run, "startedAt" | "endedAt">): number | undefined {
  return startedAt && endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : undefined;
}

export const VERIFIED: Record<NonNullable<Run["verified"]>, string> = {
  evidence: "checked against the page",
  model: "judged by a model",
  actions: "every step worked",
  confirmed: "read back from the site",
  dry_run: "a dry run: nothing was sent",
};

const shortened = (text: string): string => (text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED - 1)}…` : text);

function phrase(value: unknown): string {
  if (Array.isArray(value)) return value.map(phrase).join(", ");
  if (typeof value === "string") return `“${shortened(value.replace(/\s+/g, " "))}”`;
  if (typeof value !== "object" || value === null) return String(value);
  if ("name" in value) return phrase(value.name) + ("near" in value ? ` near ${phrase(value.near)}` : "");
  return "ref" in value ? String(value.ref) : shortened(JSON.stringify(value));
}

/** The fields worth showing, in the order of a sentence, each with the words that lead to it. */
const LEAD_INS = Object.entries({
  option: "",
  files: "",
  target: "",
  value: "with",
  to: "to",
  text: "",
  key: "",
  query: "",
  question: "",
  command: "",
  path: "",
  gone: "the end of",
  until: "until",
  x: "x",
  y: "y",
  index: "",
});

/** An action as a short sentence: Fill “Email” with “{{email}}”. Types that it does not know still read well. */
export function describeAction(action: StepAction): string {
  const { type, op, direction, url, ms } = action;
  const verbs: Record<string, string> = {
    goto: "go to",
    wait: "wait for",
    check: action.checked ? "check" : "uncheck",
  };
  const words: unknown[] = [op, verbs[type] ?? type.replaceAll("_", " "), direction];
  for (const [field, leadIn] of LEAD_INS) {
    if (action[field] === undefined) continue;
    const follows = field === "target" && (action.option !== undefined || action.files !== undefined);
    words.push(follows ? "in" : leadIn, phrase(action[field]));
  }
  words.push(url, typeof ms === "number" && describeDuration(ms));
  const sentence = words.filter(Boolean).join(" ");
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

/** A step as a sentence, with a ref replaced by what the page called it. */
export function describeStep({ action, targetName }: Step): string {
  const byRef = typeof action.target === "object" && action.target !== null && "ref" in action.target;
  return describeAction(byRef && targetName ? { ...action, target: { name: targetName } } : action);
}

import type { RecipeStep, Rule } from "../contract/recipes.ts";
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

/** A text in a sentence that can be changed. `path` is its place in what the sentence tells of. */
export interface Blank {
  path: (string | number)[];
  text: string;
  /** It is an address, which needs no quotes. */
  bare?: boolean;
}

export type Sentence = (string | Blank)[];

function blanksOf(value: unknown, path: Blank["path"]): Sentence {
  if (typeof value === "string") return [{ path, text: value }];
  if (Array.isArray(value))
    return value.flatMap((each, at) => [...(at > 0 ? [","] : []), ...blanksOf(each, [...path, at])]);
  if (typeof value !== "object" || value === null) return [String(value)];
  const near = "near" in value ? ["near", ...blanksOf(value.near, [...path, "near"])] : [];
  if ("name" in value) return [...blanksOf(value.name, [...path, "name"]), ...near];
  if ("field" in value) return ["the field", ...blanksOf(value.field, [...path, "field"]), ...near];
  return ["ref" in value ? "a control" : shortened(JSON.stringify(value))];
}

function actionSentence(action: StepAction, path: Blank["path"] = []): Sentence {
  const { type, op, direction, url, ms } = action;
  const verbs: Record<string, string> = {
    goto: "go to",
    wait: "wait for",
    check: action.checked ? "check" : "uncheck",
  };
  const verb = [op, verbs[type] ?? type.replaceAll("_", " "), direction].filter(Boolean).join(" ");
  const words: Sentence = [verb.charAt(0).toUpperCase() + verb.slice(1)];
  for (const [field, leadIn] of LEAD_INS) {
    if (action[field] === undefined) continue;
    const follows = field === "target" && (action.option !== undefined || action.files !== undefined);
    words.push(follows ? "in" : leadIn, ...blanksOf(action[field], [...path, field]));
  }
  if (typeof url === "string") words.push({ path: [...path, "url"], text: url, bare: true });
  if (typeof ms === "number") words.push(describeDuration(ms));
  return words.filter(Boolean);
}

function written(sentence: Sentence): string {
  const wordOf = (part: string | Blank): string => {
    if (typeof part === "string") return part === "," ? part : ` ${part}`;
    return part.bare ? ` ${part.text}` : ` “${shortened(part.text.replace(/\s+/g, " "))}”`;
  };
  return sentence.map(wordOf).join("").trimStart();
}

/** An action as a short sentence: Fill “Email” with “{{email}}”. Types that it does not know still read well. */
export const describeAction = (action: StepAction): string => written(actionSentence(action));

const COMPARISONS: Record<Rule["is"], string> = {
  "=": "is",
  "!=": "is not",
  "<": "is below",
  "<=": "is at most",
  ">": "is above",
  ">=": "is at least",
  "~": "holds",
  min: "is lowest",
  max: "is highest",
  any: "is anything",
};

function ruleSentence({ column, is, value }: Rule, path: Blank["path"]): Sentence {
  if (is === "any") return [];
  const compared = value === undefined ? [] : blanksOf(value, [...path, "value"]);
  return ["whose", ...blanksOf(column, [...path, "column"]), COMPARISONS[is], ...compared];
}

/** A recipe's step as words and the texts between them. The steps within a group are not part of it. */
export function recipeSentence({ action, judged, read, forEach, checkedIf }: RecipeStep): Sentence {
  if (action?.type === "check" && checkedIf)
    return ["Check", ...blanksOf(action.target, ["action", "target"]), `if {{${checkedIf}}} is yes`];
  if (action) return actionSentence(action, ["action"]);
  if (judged) return [`A model decides: ${judged.why}`];
  if (read?.row) return ["Find the row", ...ruleSentence(read.row, ["read", "row"]), `and call it {{${read.as}}}`];
  if (read) return [`Read {{${read.as}}} from the ${read.address ? "page's address" : "page"}`];
  if (forEach?.rows)
    return ["For each row", ...ruleSentence(forEach.rows, ["forEach", "rows"]), `as {{${forEach.as}}}:`];
  return [forEach ? `For each {{${forEach.as}}} in {{${forEach.in}}}:` : "Do these together:"];
}

export const describeRecipeStep = (step: RecipeStep): string => written(recipeSentence(step));

/** A step as a sentence, with a ref replaced by what the page called it. */
export function describeStep({ action, targetName }: Pick<Step, "action" | "targetName">): string {
  const byRef = typeof action.target === "object" && action.target !== null && "ref" in action.target;
  return describeAction(byRef && targetName ? { ...action, target: { name: targetName } } : action);
}

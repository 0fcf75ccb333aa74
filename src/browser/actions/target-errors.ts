import { LegworkError } from "../../base/errors.ts";
import type { Target } from "../../contract/actions.ts";
import type { Aim, Purpose } from "../../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames, stateOf } from "../view/frames.ts";
import { type Located, quote } from "./step.ts";

const MAX_LISTED = 8;
const WANTED: Partial<Record<Purpose, string>> = {
  fill: "field",
  check: "checkbox, radio or switch",
  select: "dropdown",
};

function wording({ ref, name, field, role, near, nth }: Target): string {
  const parts = [
    ref ?? quote(name ?? field ?? ""),
    role && `with role ${role}`,
    near && `near ${quote(near)}`,
    nth !== undefined && `at nth ${nth}`,
  ];
  return parts.filter(Boolean).join(" ");
}

export async function mention({ frame, handle }: Located): Promise<string> {
  const [text = "The target"] = await frame.call("mentionAll", [handle], false);
  return text;
}

export function stale(target: Target): LegworkError {
  return new LegworkError(
    "target_stale",
    `${wording(target)} is no longer on the page; take a new snapshot and choose again.`,
  );
}

export async function notFound(tab: Tab, target: Target, purpose: Purpose, unfit?: Located): Promise<LegworkError> {
  const similar: { text: string; likeness: number }[] = [];
  for (const frame of await readyFrames(tab)) {
    if ((await stateOf(frame)) !== "hidden")
      similar.push(
        ...((await inFrame(frame, () => frame.call("closestControls", target.name ?? target.field ?? "", purpose))) ??
          []),
      );
  }
  const closest = similar
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 5)
    .map(({ text }) => text);
  const isNoControl = unfit && `${await mention(unfit)} is not a ${WANTED[purpose] ?? "control"}`;
  const inProse = unfit?.isProse && `${wording(target)} occurs only in a sentence, and is no control`;
  const what = inProse || isNoControl || `Nothing matches ${wording(target)}`;
  const hint = closest.length > 0 ? `the closest are ${closest.join(", ")}` : "the page shows no controls";
  return new LegworkError("target_not_found", `${what}; ${hint}.`, { closest });
}

export async function ambiguous(target: Target, matches: Located[]): Promise<LegworkError> {
  const candidates: string[] = [];
  for (const { frame, handle } of matches.slice(0, MAX_LISTED))
    candidates.push(...(await frame.call("mentionAll", [handle], true)));
  const list = candidates.join(", ") + (matches.length > MAX_LISTED ? ", …" : "");
  return new LegworkError(
    "target_ambiguous",
    `${matches.length} things match ${wording(target)}: ${list}; give its ref, or \`near\`.`,
    { candidates },
  );
}

export async function notReady(found: Located, aim: Aim): Promise<LegworkError> {
  const subject = await mention(found);
  switch (aim.state) {
    case "disabled":
      return new LegworkError(
        "target_disabled",
        `${subject} is disabled; something else on the page may have to be done first.`,
      );
    case "read-only":
      return new LegworkError("target_disabled", `${subject} is read-only; if it opens a picker, click it instead.`);
    case "obscured":
      return new LegworkError("target_obscured", `${subject} is covered by ${aim.by}; deal with that first.`);
    case "moving":
      return new LegworkError("timeout", `${subject} kept moving, so it was not pressed.`);
    default:
      return new LegworkError("target_obscured", `${subject} is hidden or out of reach; open what holds it first.`);
  }
}

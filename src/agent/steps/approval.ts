import { LegworkError } from "../../base/errors.ts";
import { mapStrings } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { targetSchema } from "../../contract/actions.ts";
import type { StepAction, Waiting } from "../../contract/runs.ts";
import { type RunContext, withVars } from "../context.ts";
import { entriesBefore } from "../trace.ts";

const MAX_VALUES = 200;
const MAX_VALUE_LENGTH = 2000;

import { shorten } from "../text.ts";

/** What a person would call the target. A ref means nothing to them. */
function nameOf(action: StepAction, facts: TargetFacts | undefined, snapshot: string): string | undefined {
  if (facts) return `${facts.role} "${facts.name}"${facts.row ? ` in the row "${facts.row.texts.join(", ")}"` : ""}`;
  const { ref, name, field } = targetSchema.safeParse(action.target).data ?? {};
  if (ref) return snapshot.match(new RegExp(`\\[${RegExp.escape(ref)} ([\\w-]+ "[^"]*")`))?.[1] ?? ref;
  return name || field ? `"${name ?? field}"` : undefined;
}

/** What the page's fields hold, and what was entered into those that it no longer shows, as in a closed section. */
function formValues({ trace, host }: RunContext): Waiting["values"] {
  const onPage = (trace.pages.at(-1)?.fields ?? []).filter(({ value }) => value !== "");
  const shown = new Set(trace.pages.at(-1)?.fields.map(({ name }) => name));
  const entered = new Map<string, string>();
  for (const { action, outcome, entered: text = "" } of entriesBefore(trace, trace.steps.length)) {
    const { name, inputType } = outcome.target ?? {};
    if (name === undefined) continue;
    if (inputType === "password") entered.set(name, "••••••");
    else if (shown.has(name)) continue;
    else if (action.type === "check") entered.set(name, action.checked ? "checked" : "");
    else entered.set(name, text);
  }
  return [...onPage.map(({ name, value }): [string, string] => [name, value]), ...entered]
    .slice(0, MAX_VALUES)
    .map(([field, value]) => ({ field, value: shorten(host.redactor.text(value), MAX_VALUE_LENGTH) }));
}

/** Waits for the user's word on one step. Anything but a yes ends the run. */
export async function approve(run: RunContext, written: StepAction, target?: TargetFacts): Promise<void> {
  const action = mapStrings(written, (text) => withVars(run, text));
  const snapshot = run.trace.steps.findLast((step) => step.snapshot)?.snapshot ?? "";
  const parts = [action.type, action.method, action.key, nameOf(action, target, snapshot), action.url];
  if (action.type === "terminal") parts.push(JSON.stringify(action.command));
  if (action.type === "file") parts.push(action.op, action.path);
  const step = shorten(parts.filter((part) => typeof part === "string").join(" "), 400);
  const where = run.driver.url.startsWith("http") ? ` on ${shorten(run.driver.url, 200)}` : "";
  const values = ["click", "click_at", "press"].includes(action.type) ? formValues(run) : undefined;
  const answer = await run.host.ask({ kind: "approval", message: `Allow ${step}${where}?`, action, values });
  if (answer.approve !== true) {
    throw new LegworkError(
      "approval_denied",
      `The step ${step} was not approved${answer.text ? `: ${answer.text}` : "."}`,
    );
  }
}

import { LegworkError } from "../../base/errors.ts";
import { mapStrings } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { targetSchema } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { type RunContext, withVars } from "../context.ts";
import { shorten } from "../text.ts";

/** What a person would call the target. A ref means nothing to them. */
function nameOf(action: StepAction, facts: TargetFacts | undefined, snapshot: string): string | undefined {
  if (facts) return `${facts.role} "${facts.name}"${facts.row ? ` in the row "${facts.row.texts.join(", ")}"` : ""}`;
  const { ref, name, field } = targetSchema.safeParse(action.target).data ?? {};
  if (ref) return snapshot.match(new RegExp(`\\[${RegExp.escape(ref)} ([\\w-]+ "[^"]*")`))?.[1] ?? ref;
  return name || field ? `"${name ?? field}"` : undefined;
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
  const answer = await run.host.ask({ kind: "approval", message: `Allow ${step}${where}?`, action });
  if (answer.approve !== true) {
    throw new LegworkError(
      "approval_denied",
      `The step ${step} was not approved${answer.text ? `: ${answer.text}` : "."}`,
    );
  }
}

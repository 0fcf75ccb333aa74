import { mapStrings } from "../../base/templates.ts";
import type { StepAction } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import { failureOf } from "../literal.ts";
import { type TakenStep, takeStep } from "../steps/take-step.ts";
import type { Decision } from "./decision.ts";
import type { View } from "./view.ts";

/** A ref or a point means nothing once another page has come. A name still does. */
const needsSamePage = (action: StepAction): boolean =>
  action.type === "click_at" || JSON.stringify(action).includes('"ref":');

/** A model that spells out a var's value means that value, even if it holds what looks like a secret's name. */
function withBracedValuesNamed({ vars, request }: RunContext, action: StepAction): StepAction {
  return mapStrings(action, (text) => {
    const isOwnPlaceholder = vars.has(text.slice(2, -2)) || request.task?.includes(text);
    const [name] =
      text.includes("{{") && !isOwnPlaceholder ? ([...vars].find(([, value]) => value === text) ?? []) : [];
    return name ? `{{${name}}}` : text;
  });
}

/** Takes a decision's actions until one fails, the run is done, or the page has changed under them. */
export async function takeBatch(run: RunContext, { actions, judged }: Decision, view: View): Promise<TakenStep[]> {
  const steps: TakenStep[] = [];
  for (const action of actions) {
    const hasLeft = steps.some(({ outcome }) => outcome.navigated) && run.driver.url !== view.page.url;
    if (hasLeft && needsSamePage(action)) break;
    const options = { byModel: true, judged: judged ?? false, snapshot: steps.length === 0 ? view.text : undefined };
    const step = await takeStep(run, withBracedValuesNamed(run, action), options);
    steps.push(step);
    if (step.accepted || failureOf(step)) break;
  }
  return steps;
}

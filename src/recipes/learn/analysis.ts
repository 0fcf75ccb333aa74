import { namesIn, stringsIn } from "../../base/templates.ts";
import { same } from "../../text/normalize.ts";
import { namesUsed } from "../names-used.ts";
import { readWording } from "../wording.ts";
import type { Analysis, Lesson, SeenStep } from "./lesson.ts";

/** A point that hit a control no larger than this is as good as that control. */
const MAX_CONTROL = { width: 500, height: 120 };
const POINTABLE = /^(?:button|link|checkbox|radio|switch|tab|menuitem|option|textbox|clickable)$/;

const isNeeded = ({ action, traits }: SeenStep): boolean =>
  !traits.informs && !(action.type === "scroll" && action.target);

/** A click on a point, as a click on the control that it hit. */
function byControl(seen: SeenStep): SeenStep {
  const {
    action: { x: _x, y: _y, ...action },
    outcome: { target },
  } = seen;
  const [locator] = target?.locators ?? [];
  if (action.type !== "click_at" || !target || !locator || !POINTABLE.test(target.role)) return seen;
  const isSmall = target.box.width <= MAX_CONTROL.width && target.box.height <= MAX_CONTROL.height;
  return isSmall
    ? { ...seen, action: { ...action, type: "click", target: locator }, traits: { ...seen.traits, untraceable: false } }
    : seen;
}

/** The names of the run's controls and vars, which are no instructions when the task has them. */
function labelsOf({ steps, replayed, varNames }: Lesson): string[] {
  const targets = [...replayed.flatMap(({ seen }) => seen ?? []), ...steps].flatMap(
    ({ outcome }) => outcome.target ?? [],
  );
  const controls = targets
    .filter(({ row, role }) => !row && role !== "link" && role !== "radio")
    .map(({ name }) => name.replace(/[\s*:]+$/, ""));
  const vars = varNames.map((name) => name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " "));
  return [...controls, ...vars.filter((name) => name.includes(" "))];
}

export function startAnalysis(lesson: Lesson): Analysis {
  const steps = lesson.steps.filter(isNeeded).map((seen) => ({ ...byControl(seen) }));
  const written = stringsIn(steps.map(({ action }) => (action.type === "wait" ? undefined : action))).flatMap(namesIn);
  const replayed = namesUsed({ url: lesson.url, steps: lesson.replayed.map(({ step }) => step) });
  const ofTask = readWording(lesson.task, labelsOf(lesson), lesson.brief);
  const isFixed = (phrase: string): boolean => lesson.byHand?.fixed.some((text) => same(text, phrase)) ?? false;
  const wording = { ...ofTask, names: (phrase: string) => isFixed(phrase) || ofTask.names(phrase) };
  return { ...lesson, steps, wording, assumes: { ...lesson.assumes }, claimed: replayed.union(new Set(written)) };
}

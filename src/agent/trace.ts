import type { Exchange, Outcome, PageFacts } from "../browser/types.ts";
import type { FileInfo, Traits } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import type { Brief, RecipeStep, Rule } from "../contract/recipes.ts";
import type { StepAction } from "../contract/runs.ts";
import { listed } from "./text.ts";

export interface TraceStep {
  /** As the API shows it. Positions in the trace differ once `fan_out` has run steps in other tabs. */
  index: number;
  /** Vars and secrets stand as `{{name}}`. */
  action: StepAction;
  traits: Traits;
  /** Who chose it. */
  by: "user" | "recipe" | "model";
  outcome: Outcome;
  /** The address at which it began. */
  from: string;
  /** Whether it reached the page as something that may submit. */
  maySubmit: boolean;
  /** `maySubmit`, or a click on a link, since a link can do work too. */
  maySend: boolean;
  /** What it put into a field, with vars filled in and secrets still named. */
  entered?: string;
  /** The model chose it by comparing what the page says. */
  judged: boolean;
  /** The rule by which it said that it picks rows. */
  rule?: Rule;
  /** What the model was shown, on the first step of a decision. */
  snapshot?: string;
  /** What `extract`, `compute` or `fan_out` produced. */
  data?: unknown;
  screenshot?: FileInfo;
  endedAt: number;
}

export interface PageSeen extends PageFacts {
  /** How many of the trace's steps had been taken: this is the page that `steps[at]` began on. */
  at: number;
}

/** An exchange that may have changed the site, and the place in the trace of the step that caused it. */
export interface RecordedWrite {
  at: number;
  exchange: Exchange;
}

/** What happened in one set of tabs. The verifier judges from it, and recipes learn from it. */
export interface Trace {
  steps: TraceStep[];
  pages: PageSeen[];
  /** Text that was read outside these tabs' pages: in other tabs, or as Markdown for an extraction. */
  readings: { at: number; url: string; text: string }[];
  /** Read them through `writesOf`, which brings them up to date. */
  writes: RecordedWrite[];
  /** How many steps `writesOf` is done with. */
  stepsRecorded: number;
  /** Undefined until a planner or a recipe has declared it. */
  brief?: Brief;
  /** The task's recipe sends something, so a run that sends nothing has not done it. */
  mustSend?: boolean;
  /** The step that is being taken and those that are to follow, if they are known beforehand. */
  ahead?: RecipeStep[];
}

/** Whether nothing but waiting is to follow the step that is being taken. */
export const isLastAction = ({ ahead }: Trace): boolean =>
  ahead?.slice(1).every(({ action }) => action?.type === "wait") ?? false;

export const isPasswordEntry = ({ outcome }: TraceStep): boolean => outcome.target?.inputType === "password";

/** The latest step that did more than look. */
export const lastActingStep = ({ steps }: Trace): TraceStep | undefined =>
  steps.findLast(({ traits }) => !traits.onlyLooks);

export const createTrace = (): Trace => ({ steps: [], pages: [], readings: [], writes: [], stepsRecorded: 0 });

/** The latest look at the page before the step at `at`. */
export const pageBefore = ({ pages }: Trace, at: number): PageSeen | undefined =>
  pages.findLast((page) => page.at <= at);

/** The latest look at the page after that step, before another acted on it. */
export function pageAfter({ pages, steps }: Trace, at: number): PageSeen | undefined {
  const next = steps.findIndex(({ traits }, index) => index > at && !traits.onlyLooks);
  return pages.findLast((page) => page.at > at && (next < 0 || page.at <= next));
}

/** The steps before `at` that filled fields on the page that the run was then on. */
export function entriesBefore({ steps }: Trace, at: number): TraceStep[] {
  const earlier = steps.slice(0, at);
  const bringsPage = ({ outcome, from, entered }: TraceStep): boolean =>
    entered === undefined && (outcome.navigated || outcome.url !== from);
  return earlier.slice(earlier.findLastIndex(bringsPage) + 1).filter(({ entered }) => entered !== undefined);
}

export const enteredBy = (steps: TraceStep[]): string[] => steps.flatMap((step) => step.entered ?? []);

/** The data that the latest `extract`, `compute` or `fan_out` left. */
export function heldData({ steps }: Trace): unknown {
  return steps.findLast((step) => step.data !== undefined)?.data;
}

/** The names of the files that some steps saved. */
export function filesSavedBy(steps: TraceStep[]): string[] {
  return steps
    .flatMap(({ outcome: { files, result } }) =>
      files.length === 0 && result.ok && result.file ? [result.file] : files,
    )
    .map(({ name }) => name);
}

/** A question of the page's that was dismissed only because the action gave no answer. */
export function unansweredDialog({ outcome }: TraceStep): Outcome["dialogs"][number] | undefined {
  return outcome.dialogs.find(({ accepted, answered }) => !accepted && !answered);
}

/** A step's own failure, or a question that the page asked and nobody answered. */
export function failureOf(step: TraceStep): Failure | undefined {
  const { result } = step.outcome;
  if (!result.ok) return result.error;
  const dialog = unansweredDialog(step);
  if (!dialog) return undefined;
  const told = `The page asked ${listed([dialog.message])}, and the ${dialog.type} was dismissed.`;
  return { code: "dialog_dismissed", message: `${told} Say how to answer it, with the action's "dialog".` };
}

export function describeStep({ action, outcome }: TraceStep): string {
  return outcome.target?.name ? `${action.type} "${outcome.target.name}"` : action.type;
}

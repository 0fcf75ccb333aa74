import type { Outcome, PageFacts } from "../browser/types.ts";
import type { FileInfo } from "../contract/actions.ts";
import type { StepAction } from "../contract/runs.ts";

export interface TraceStep {
  /** As the API shows it. Positions in the trace differ once `fan_out` has run steps in other tabs. */
  index: number;
  /** Vars and secrets stand as `{{name}}`. */
  action: StepAction;
  outcome: Outcome;
  /** The address at which it began. */
  from: string;
  /** Whether it reached the page as something that may submit. */
  maySubmit: boolean;
  /** What it put into a field, with vars filled in and secrets still named. */
  entered?: string;
  /** The model chose it by comparing what the page says. */
  judged: boolean;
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

/** What happened in one set of tabs. The verifier judges from it, and recipes learn from it. */
export interface Trace {
  steps: TraceStep[];
  pages: PageSeen[];
  /** Text that was read outside these tabs' pages: in other tabs, or as Markdown for an extraction. */
  readings: { at: number; url: string; text: string }[];
  /** Submits among the first this many steps are never sent again. */
  sealed: number;
}

export const createTrace = (): Trace => ({ steps: [], pages: [], readings: [], sealed: 0 });

/** Call it when someone else takes over, or a claim was refused: doing it all again would send it twice. */
export function sealSubmits(trace: Trace): void {
  trace.sealed = trace.steps.length;
}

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
export function unansweredDialog({ outcome }: TraceStep): TraceStep["outcome"]["dialogs"][number] | undefined {
  return outcome.dialogs.find(({ accepted, answered }) => !accepted && !answered);
}

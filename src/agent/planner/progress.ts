import type { RunContext } from "../context.ts";
import { enteredBy, type TraceStep } from "../trace.ts";
import { submissionsOf } from "../writes/submissions.ts";
import type { View } from "./view.ts";

const IDLE_TURNS_TO_REPLAN = 2;
const IDLE_TURNS_TO_STOP = 4;
const CLOCKS = /\d+:\d\d(?::\d\d)?(?:\.\d+)?/g;
const REFS = /\b\w*e\d+\b/g;

export type Headway = "moving" | "replan" | "stuck";

/** What a turn led to, without what differs by itself: clocks, and the refs of a page that was loaded again. */
function fingerprint({ page, text, picture }: View, isVisual: boolean): string {
  const shown = JSON.stringify([page.url, page.text, page.fields, text]).replace(CLOCKS, "").replace(REFS, "");
  return `${Bun.hash(shown)} ${isVisual && picture ? Bun.hash(picture.bytes) : ""}`;
}

function gainsOf({ action, traits, outcome: { result, files } }: TraceStep): string[] {
  const answer = result.ok && traits.answers ? [`${Bun.hash(result.text ?? "")}`] : [];
  return [...answer, ...files.map(({ size }) => JSON.stringify([action, size]))];
}

/** Each of several records may end on the same "Thank you". */
function recordsOf(run: RunContext, steps: TraceStep[]): string[] {
  const wasSent = submissionsOf(run).some(({ step }) => steps.some(({ index }) => index === step.index));
  return wasSent ? enteredBy(steps).map((entry) => `entered ${entry}`) : [];
}

/** A turn makes headway if it brings a page, an answer, a file or a record that the run has not had. That catches circles too. */
export function createProgressWatch(run: RunContext): (view: View, latest: TraceStep[]) => Headway {
  const isVision = run.request.mode === "vision";
  const seen = new Set<string>();
  let idleTurns = 0;
  return (view, latest) => {
    const before = seen.size;
    for (const gain of [
      fingerprint(view, isVision || view.page.needsVision),
      ...latest.flatMap(gainsOf),
      ...recordsOf(run, latest),
    ])
      seen.add(gain);
    const nothingWorked = before > 0 && latest.every(({ outcome }) => !outcome.result.ok);
    idleTurns = seen.size > before && !nothingWorked ? 0 : idleTurns + 1;
    if (idleTurns >= IDLE_TURNS_TO_STOP) return "stuck";
    return idleTurns === IDLE_TURNS_TO_REPLAN ? "replan" : "moving";
  };
}

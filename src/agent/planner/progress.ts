import type { RunContext } from "../context.ts";
import { enteredBy, type TraceStep } from "../trace.ts";
import { submissionsOf } from "../writes/submissions.ts";
import type { View } from "./view.ts";

const IDLE_TURNS_TO_REPLAN = 2;
const IDLE_TURNS_TO_STOP = 4;
const CLOCKS = /\d+:\d\d(?::\d\d)?(?:\.\d+)?/g;
const REFS = /\b\w*e\d+\b/g;

/** `unchanged`: the last batch did something, and the page is as it was before. */
export type TurnProgress = "moving" | "unchanged" | "replan" | "stuck";

/** A hash of the page, without what changes by itself: clocks, and refs after a reload. */
function fingerprint({ page, text }: View): string {
  const shown = JSON.stringify([page.url, page.text, page.fields, text]).replace(CLOCKS, "").replace(REFS, "");
  return `${Bun.hash(shown)}`;
}

const pictureOf = ({ picture }: View): string | undefined => picture && `picture ${Bun.hash(picture.bytes)}`;

/** Whether steps acted on the page and brought no request, notice, dialog or file. */
function wereSilent(steps: TraceStep[]): boolean {
  const acts = steps.filter(({ traits }) => traits.specialist === "interaction");
  const isSilent = ({ outcome }: TraceStep): boolean =>
    outcome.result.ok &&
    outcome.dialogs.length + outcome.files.length === 0 &&
    outcome.exchanges.every(({ isBackground }) => isBackground);
  return (
    acts.length > 0 &&
    steps.every(isSilent) &&
    steps.every(({ outcome }) => outcome.glimpses.every(({ notices }) => notices.length === 0))
  );
}

function newsOf({ action, traits, outcome: { result, files } }: TraceStep): string[] {
  const answer = result.ok && traits.answers ? [`${Bun.hash(result.text ?? "")}`] : [];
  return [...answer, ...files.map(({ size }) => JSON.stringify([action, size]))];
}

/** The values that the steps sent. They are progress even if each record ends on the same page. */
function recordsOf(run: RunContext, steps: TraceStep[]): string[] {
  const wasSent = submissionsOf(run).some(({ step }) => steps.some(({ index }) => index === step.index));
  return wasSent ? enteredBy(steps).map((entry) => `entered ${entry}`) : [];
}

/**
 * Notices a planner that is stuck or going in circles. A turn makes progress if it brings a page,
 * an answer, a file or a record that the run has not had before.
 */
export function createProgressWatch(run: RunContext): (view: View, latest: TraceStep[]) => TurnProgress {
  const seen = new Set<string>();
  let idleTurns = 0;
  let last: { page: string; picture: string | undefined } | undefined;
  return (view, latest) => {
    const before = seen.size;
    const now = { page: fingerprint(view), picture: pictureOf(view) };
    for (const gain of [now.page, ...latest.flatMap(newsOf), ...recordsOf(run, latest)]) seen.add(gain);
    const isNewPage = seen.size > before;
    // A first picture is no progress if the turn did nothing but ask for it.
    const hasActed = latest.some(({ traits }) => !traits.onlyLooks);
    const isNewPicture =
      now.picture !== undefined && !seen.has(now.picture) && (hasActed || last?.picture !== undefined);
    if (now.picture) seen.add(now.picture);
    const isUnchanged = now.page === last?.page && now.picture === last.picture && wereSilent(latest);
    last = now;

    const nothingWorked = before > 0 && latest.every(({ outcome }) => !outcome.result.ok);
    idleTurns = (isNewPage || isNewPicture) && !nothingWorked ? 0 : idleTurns + 1;
    if (idleTurns >= IDLE_TURNS_TO_STOP) return "stuck";
    if (idleTurns === IDLE_TURNS_TO_REPLAN) return "replan";
    return isUnchanged ? "unchanged" : "moving";
  };
}

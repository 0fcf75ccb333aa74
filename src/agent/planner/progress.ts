import type { RunContext } from "../context.ts";
import { enteredBy, type TraceStep } from "../trace.ts";
import { submissionsOf } from "../writes/submissions.ts";
import type { View } from "./view.ts";

const IDLE_TURNS_TO_REPLAN = 2;
const IDLE_TURNS_TO_STOP = 4;
const CLOCKS = /\d+:\d\d(?::\d\d)?(?:\.\d+)?/g;
const REFS = /\b\w*e\d+\b/g;

/** `unchanged`: the last batch did something, and the page is as it was before. */
export type Headway = "moving" | "unchanged" | "replan" | "stuck";

/** What a turn led to, without what differs by itself: clocks, and the refs of a page that was loaded again. */
function fingerprint({ page, text }: View): string {
  const shown = JSON.stringify([page.url, page.text, page.fields, text]).replace(CLOCKS, "").replace(REFS, "");
  return `${Bun.hash(shown)}`;
}

const pictureOf = ({ picture }: View): string | undefined => picture && `picture ${Bun.hash(picture.bytes)}`;

/** Whether steps were meant to change the page, and neither sent anything nor told of anything. */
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
  const seen = new Set<string>();
  let idleTurns = 0;
  let last: { page: string; picture: string | undefined } | undefined;
  return (view, latest) => {
    const before = seen.size;
    const now = { page: fingerprint(view), picture: pictureOf(view) };
    for (const gain of [now.page, ...latest.flatMap(gainsOf), ...recordsOf(run, latest)]) seen.add(gain);
    const isNewPage = seen.size > before;
    // A picture that was only asked for shows no change, unless there is an earlier one to hold it against.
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

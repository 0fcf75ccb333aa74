import { unlessAborted } from "../../base/deadline.ts";
import type { Settled } from "../../page/protocol.ts";
import { type Frame, unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame } from "../view/frames.ts";
import type { Step } from "./step.ts";

export const NAVIGATION_MS = 30_000;
const CAP_MS = { afterInput: 5000, afterLoad: 2500, write: 15_000, download: 60_000 };
/** How long a tab, navigation or download that the page has announced may take to begin. */
const PROMISE_MS = 1000;
const MAX_OTHER_FRAMES = 8;
const MAX_ROUNDS = 12;

/** Frames beside the one acted in may answer it too. Each is told that an action begins. */
export function beginInFrames(tab: Tab, except?: Frame): void {
  for (const frame of watchedFrames(tab, except)) if (frame !== except) frame.call("begin").catch(() => undefined);
}

function watchedFrames(tab: Tab, acted: Frame | undefined): Frame[] {
  const loaded = tab.frames.all.filter((frame) => frame.world && frame.phase !== "fetching").slice(0, MAX_OTHER_FRAMES);
  return [...new Set([...(acted && tab.frames.get(acted.id) ? acted.lineage : [tab.main]), ...loaded])];
}

/** Waits out a navigation of the active tab, if one has begun. False if its document never came. */
async function arrive(step: Step): Promise<boolean> {
  const { tabs, signal } = step;
  const { promised, began } = tabs.journal;
  const phase = (): string => (tabs.active?.ended.aborted === false ? tabs.active.main.phase : "idle");
  if (!(await tabs.until(() => promised.tab === undefined, PROMISE_MS, signal))) promised.tab = undefined;
  if (!(await tabs.until(() => phase() !== "requested", PROMISE_MS, signal))) tabs.active?.main.enter("idle");
  const main = tabs.active?.main;
  if (!main || (main.phaseAt < began && phase() !== "fetching")) return true;
  const limit = Math.max(step.limit(NAVIGATION_MS), step.action.type === "goto" ? 0 : NAVIGATION_MS);
  if (!(await tabs.until(() => phase() !== "fetching", limit, signal))) return false;
  const parsed = await tabs.until(() => phase() !== "parsing", Math.min(limit, CAP_MS.write), signal);
  if (!parsed || !(await tabs.until(() => phase() !== "loading", CAP_MS.afterLoad, signal))) step.stillLoading = true;
  return true;
}

/** Whether the protocol shows work that the hook cannot: frames and scripts on their way. */
function isFetching(step: Step, tab: Tab): boolean {
  const { assets, began } = step.tabs.journal;
  const now = performance.now();
  const loads = (frame: Frame): boolean =>
    frame.phase !== "idle" &&
    frame.phaseAt > began &&
    (frame.phase !== "requested" || now - frame.phaseAt < PROMISE_MS);
  return assets.size > 0 || tab.frames.all.some((frame) => frame.parent && loads(frame));
}

async function quieten(step: Step, tab: Tab, acted: Frame | undefined, capMs: number): Promise<Settled | undefined> {
  const frames = watchedFrames(tab, acted);
  const calls = Promise.all(
    frames.map((frame) => unlessGone(inFrame(frame, () => frame.call("settle", capMs), capMs))),
  );
  // A navigation holds back the answer of the document that it replaces, so it is not waited for.
  let answers: Awaited<typeof calls> | undefined;
  let failure: unknown;
  calls
    .then(
      (all) => (answers = all),
      (error: unknown) => (failure = error),
    )
    .finally(() => step.tabs.changed());
  await step.tabs.until(
    () => Boolean(answers ?? failure) || tab.main.phase === "fetching" || step.tabs.active !== tab,
    2 * NAVIGATION_MS,
    step.signal,
  );
  if (failure) throw failure;
  const settled = (answers ?? []).filter((answer) => answer !== undefined);
  for (const answer of settled) {
    for (const url of answer.background) step.background.add(url);
    if (answer.downloading && step.tabs.downloads.count === 0) step.tabs.journal.promised.download = performance.now();
  }
  const [own] = answers ?? [];
  const missed = settled.some(({ press }) => press === "missed");
  return own && { ...own, quiet: settled.every(({ quiet }) => quiet), ...(missed && { press: "missed" }) };
}

/** Waits for the downloads that have begun and saves them. */
export async function finishDownloads(step: Step): Promise<void> {
  const { tabs, signal } = step;
  const { promised } = tabs.journal;
  await tabs.until(() => promised.download === undefined, CAP_MS.afterInput, signal);
  promised.download = undefined;
  const fetchedOnly = tabs.downloads.count > 0 || tabs.journal.failure !== undefined;
  if (!(await tabs.until(() => tabs.downloads.finished, Math.max(step.limit(0), CAP_MS.download), signal)))
    step.stillLoading = true;
  // A tab that opened for a file, or for a refused address, has nothing to show.
  const tab = tabs.active;
  if (fetchedOnly && tab?.opener && tab.main.url === "about:blank" && tabs.list.length > 1) await tabs.close(tab);
  if (tabs.downloads.count > 0) await unlessAborted(step.collectDownloads(), signal);
}

/**
 * Returns once all that the action set off has ended: at once if that is nothing. Gives the acted frame's own report,
 * unless its document has gone.
 */
export async function settle(step: Step, acted?: Frame): Promise<Settled | undefined> {
  const { tabs, signal } = step;
  let report: Settled | undefined;
  let until = performance.now() + CAP_MS.afterInput;
  let document = acted?.world && tabs.tabWith(acted.id)?.main.world;
  const writing = (): boolean =>
    tabs.journal.requests.some(
      ({ method, state, url }) => method !== "GET" && state === "pending" && !step.background.has(url),
    );
  step.stillLoading = false;

  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (!(await arrive(step))) {
      step.stillLoading = true;
      break;
    }
    tabs.active?.ended.throwIfAborted();
    const tab = await unlessGone(step.tab());
    if (!tab) continue;
    const same = round === 0 && document !== undefined && tab.main.world === document;
    if (tab.main.world !== document && round + Number(!acted) > 0)
      until = performance.now() + (step.stillLoading ? 0 : CAP_MS.afterLoad);
    document = tab.main.world;
    const answer = await quieten(
      step,
      tab,
      same || round === 0 ? acted : undefined,
      Math.max(0, until - performance.now()),
    );
    if (same) report = answer;
    const moved = (): boolean =>
      tabs.active !== tab ||
      tabs.journal.promised.tab !== undefined ||
      ["requested", "fetching"].includes(tab.main.phase) ||
      (tab.main.world !== document && document !== undefined);
    if (moved() || !answer) continue;
    const left = until - performance.now();
    if (answer.quiet && !isFetching(step, tab)) break;
    if (answer.quiet && left > 0 && (await tabs.until(() => moved() || !isFetching(step, tab), left, signal))) continue;
    // The fate of a write is worth a longer wait than a read.
    if (writing() && (await tabs.until(() => !writing(), CAP_MS.write - CAP_MS.afterInput, signal))) {
      until = performance.now() + CAP_MS.afterLoad;
      continue;
    }
    step.stillLoading = true;
    break;
  }
  await finishDownloads(step);
  if (tabs.journal.failure) throw tabs.journal.failure;
  if (report?.invalid) step.notes.push(`The form was not sent. ${report.invalid}`);
  return report;
}

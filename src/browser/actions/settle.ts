import { unlessAborted } from "../../base/deadline.ts";
import type { Settled } from "../../page/protocol.ts";
import { isPending, isRead } from "../exchanges.ts";
import { type Frame, unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Exchange } from "../types.ts";
import { inFrame } from "../view/frames.ts";
import type { Step } from "./step.ts";

export const NAVIGATION_MS = 30_000;
const CAP_MS = { afterInput: 5000, afterLoad: 2500, write: 15_000, download: 60_000 };
/** How long a tab, navigation or download that the page has announced may take to begin. */
const PROMISE_MS = 1000;
/** The extension must first join a new tab, and each message to it crosses a network. */
const RELAYED_PROMISE_MS = 4000;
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
async function awaitNavigation(step: Step): Promise<boolean> {
  const { tabs, signal } = step;
  const { promised, began } = tabs.journal;
  const phase = (): string => (tabs.active?.ended.aborted === false ? tabs.active.main.phase : "idle");
  const promiseMs = tabs.chrome.process.source === "relayed" ? RELAYED_PROMISE_MS : PROMISE_MS;
  if (!(await tabs.until(() => promised.tab === undefined, promiseMs, signal))) promised.tab = undefined;
  if (!(await tabs.until(() => phase() !== "requested", promiseMs, signal))) tabs.active?.main.enter("idle");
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

interface Round {
  /** The first is the acted frame's, or else the main one's. Undefined where a document has gone. */
  answers: (Settled | undefined)[];
  /** Whether the tab has gone on to another document or tab, or is about to. */
  moved(): boolean;
}

/** Lets each frame of a tab come to rest once. `known` is the acted frame's answer, if it has given that already. */
async function settleFrames(
  step: Step,
  tab: Tab,
  acted: Frame | undefined,
  capMs: number,
  known: Settled | undefined,
): Promise<Round> {
  const { tabs } = step;
  const { documents } = tab;
  const left = (): boolean => tabs.active !== tab || tab.documents !== documents || tab.main.phase === "fetching";
  const ask = async (frame: Frame): Promise<Settled> =>
    known && frame === acted ? known : frame.call("settle", capMs, step.options.glimpses ?? false);
  const calls = watchedFrames(tab, acted).map((frame) => unlessGone(inFrame(frame, ask, capMs)));
  let answered = false;
  const all = Promise.all(calls).finally(() => {
    answered = true;
    tabs.changed();
  });
  // A navigation holds back the answer of the document that it replaces, so that is not waited for.
  all.catch(() => undefined);
  await tabs.until(() => answered || left(), 2 * NAVIGATION_MS, step.signal);
  const answers = answered ? await all : [];
  if (answers.some((answer) => answer?.downloading) && tabs.downloads.count === 0)
    tabs.journal.promised.download = performance.now();
  const moved = (): boolean => left() || tab.main.phase === "requested" || tabs.journal.promised.tab !== undefined;
  return { answers, moved };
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
  const isBlankPopup = tab?.opener && tab.main.url === "about:blank";
  if (fetchedOnly && isBlankPopup && tabs.list.length > 1) await tabs.close(tab);
  if (tabs.downloads.count > 0) await unlessAborted(step.collectDownloads(), signal);
}

/** Goes round until a round finds nothing left to wait for. False if a cap was reached first. */
async function waitUntilQuiet(
  step: Step,
  acted: Frame | undefined,
  first: Settled | undefined,
  onReport: (answers: Round["answers"]) => void,
): Promise<boolean> {
  const { tabs, signal } = step;
  const isOwnWrite = (exchange: Exchange): boolean =>
    exchange.kind === "script" && !exchange.isBackground && !isRead(exchange);
  const isWriting = (): boolean => tabs.journal.exchanges.filter(isOwnWrite).some(isPending);
  let document = acted?.lineage.at(-1)?.world;
  let until = performance.now() + CAP_MS.afterInput;

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const known = round === 0 ? first : undefined;
    if (!known && !(await awaitNavigation(step))) return false;
    const tab = await unlessGone(step.tab());
    if (!tab) continue;
    const stayed = document !== undefined && tab.main.world === document;
    if (!stayed) until = performance.now() + (step.stillLoading ? 0 : CAP_MS.afterLoad);
    const capMs = Math.max(0, until - performance.now());
    const { answers, moved } = await settleFrames(step, tab, stayed ? acted : undefined, capMs, known);
    document = tab.main.world;
    onReport(stayed ? answers : []);
    if (moved() || answers.every((answer) => !answer)) continue;

    const timeLeft = until - performance.now();
    if (answers.every((answer) => answer?.quiet !== false)) {
      // Frames answer each other by messages, so they must all be at rest at the same time.
      const mayBeBusyAgain = answers.length > 1 && (round === 0 || answers.some((answer) => answer?.waited));
      if (!isFetching(step, tab) && !(mayBeBusyAgain && timeLeft > 0)) return true;
      if (timeLeft > 0 && (await tabs.until(() => moved() || !isFetching(step, tab), timeLeft, signal))) continue;
    }
    // A write is waited for longer than a read, since the run must know whether it arrived.
    if (!isWriting() || !(await tabs.until(() => !isWriting(), CAP_MS.write - CAP_MS.afterInput, signal))) return false;
    until = performance.now() + CAP_MS.afterLoad;
  }
  return false;
}

/**
 * Returns once all that the action set off has ended: at once if that is nothing. Gives the acted frame's own report,
 * unless its document has gone; `isFinal` says that nothing more was waited for after that report. `first` is
 * such a report that came with the input, and saves asking for one.
 */
export async function settle(
  step: Step,
  acted?: Frame,
  first?: Settled,
): Promise<(Settled & { isFinal: boolean }) | undefined> {
  const rounds: Round["answers"][] = [];
  step.stillLoading = false;
  if (!(await waitUntilQuiet(step, acted, first, (answers) => rounds.push(answers)))) step.stillLoading = true;
  await finishDownloads(step);
  if (step.tabs.journal.failure) throw step.tabs.journal.failure;
  const [answers = []] = rounds;
  const [own] = answers;
  if (own?.invalid) step.notes.push(`The form was not sent. ${own.invalid}`);
  const missed = answers.some((answer) => answer?.press === "missed");
  return own && { ...own, ...(missed && { press: "missed" }), isFinal: rounds.length === 1 };
}

import { sleep } from "../../base/deadline.ts";
import type { LegworkError } from "../../base/errors.ts";
import type { Target } from "../../contract/actions.ts";
import type { FieldFacts } from "../../page/act/fields.ts";
import type { Aim, Point, Purpose } from "../../page/protocol.ts";
import { type ClickStyle, clickAt, moveMouse } from "../input/mouse.ts";
import { GoneError, unlessGone } from "../tabs/frame.ts";
import type { TargetFacts } from "../types.ts";
import { dismissConsent, dismissWall } from "./consent.ts";
import { aimAt, press } from "./pointer.ts";
import { search } from "./search.ts";
import type { Located, Step } from "./step.ts";
import { ambiguous, notFound, notReady, stale } from "./target-errors.ts";

const POLL_MS = [0, 15, 30, 60, 100];
/** By this try the target is late, and may lie in a frame or a shadow root that has not been looked into. */
const THOROUGH_ATTEMPT = 4;
/** A list that is being redrawn can hold an element twice for a moment. */
const AMBIGUITY_MS = 400;

/** A caller that answers this quickly has asked no person, so the page is as it was. */
const AT_ONCE_MS = 50;
/** For what needs no pointer. */
export const READY: Aim = { state: "ready", point: { x: 0, y: 0 } };

export interface Approach {
  purpose: Purpose;
  /** Swaps what was found for what must be used, such as a label for its checkbox; null if there is none. */
  refine?(found: Located): Promise<Located | null>;
  /** Gets the element ready. The press may be guarded only if `final`. */
  prepare?(found: Located, final: boolean): Promise<Aim>;
  /** The page may do what `prepare` would, in the same call that finds the element. */
  eager?: boolean;
  /** With `eager`: a plain field may be given this text in that call too. */
  text?: string | undefined;
  /** A part of a sentence will do. */
  takesProse?: boolean;
  /** Overrides what the page suggests. */
  maySubmit?: boolean;
  /** The caller is not asked: this is not the element that the action is about. */
  silent?: boolean;
}

/** If the page has drawn an element anew, points `found` at its successor. False if it has simply gone. */
export async function followRedraw(found: Located, target: Target, purpose: Purpose): Promise<boolean> {
  const { tab, frame } = found;
  if (frame.world !== found.world) return false;
  if (await unlessGone(frame.call("isConnected", found.handle))) return true;
  const byName = target.ref ? [] : ((await unlessGone(search(tab, target, purpose))) ?? []);
  const [only] = byName.length === 1 ? byName.filter((one) => one.frame === frame) : [];
  const successor = target.ref ? await unlessGone(frame.call("successorOf", target.ref)) : only?.handle;
  // What answers to the name now may be only the text that the field has turned into.
  const handle = successor && (await unlessGone(frame.call("controlFor", successor, purpose)));
  if (handle) found.handle = handle;
  return Boolean(handle);
}

/** An element's state now, or its successor's; undefined if it has simply gone. */
export async function readBack(found: Located, target: Target, purpose: Purpose): Promise<FieldFacts | undefined> {
  const factsNow = (): Promise<FieldFacts | undefined> => unlessGone(found.frame.call("fieldFacts", found.handle));
  return (await factsNow()) ?? ((await followRedraw(found, target, purpose)) ? factsNow() : undefined);
}

const identity = ({ role, name, row }: TargetFacts): string => JSON.stringify([role, name, row?.texts.slice(0, 2)]);

async function announce(
  step: Step,
  { frame, handle, progress }: Located,
  approach: Approach,
  point: Point,
): Promise<{ facts: TargetFacts; atOnce: boolean }> {
  const { maySubmit, ...facts } = progress?.description ?? (await frame.call("describe", handle, approach.purpose));
  // In a frame the element knows its size, and the aim knows its place.
  if (frame.parent) facts.box = { ...facts.box, x: point.x - facts.box.width / 2, y: point.y - facts.box.height / 2 };
  const asked = performance.now();
  await step.announce({ target: facts, maySubmit: approach.maySubmit ?? maySubmit });
  return { facts, atOnce: performance.now() - asked < AT_ONCE_MS };
}

/** Tries what a person would when something is in the way. */
async function clearTheWay(step: Step, found: Located, aim: Aim, attempt: number): Promise<void> {
  const { tab, frame } = found;
  if (aim.state === "hover") await moveMouse(tab, aim.point).then(() => frame.call("settle", 1000));
  if (aim.state !== "obscured" && aim.state !== "hidden") return;
  if ((await dismissConsent(step, tab, found)) || attempt !== 2) return;
  // A tooltip or a date picker that an earlier action left open goes when the pointer and the focus do.
  await Promise.all([moveMouse(tab, { x: 0, y: 0 }), frame.call("leaveField")]);
  // Some popups switch the whole page off, and go with a click on it, which nothing else gets.
  if (aim.state === "hidden" && (await frame.call("isSwitchedOff"))) await clickAt(tab, { x: 1, y: 1 });
}

/** Finds a target and waits until it can be used. It never picks among equals. */
export async function reach(step: Step, target: Target, approach: Approach): Promise<Located & { point: Point }> {
  const { purpose, refine, prepare = async () => READY } = approach;
  let agreedTo: string | undefined;
  let ambiguousSince: number | undefined;
  let failure: () => Promise<LegworkError> = async () => stale(target);

  for (let attempt = 0; ; attempt++) {
    try {
      const tab = await step.tab();
      const announcing = step.needsAnnouncing && !approach.silent;
      const isEager = approach.eager && attempt === 0 && !target.nth;
      const shortcut = { describes: announcing, text: approach.text, glimpses: step.options.glimpses ?? false };
      const all = await search(tab, target, purpose, {
        thorough: attempt === THOROUGH_ATTEMPT,
        shortcut: isEager ? shortcut : undefined,
      });
      const matches = all.filter(({ isProse }) => !isProse || approach.takesProse);
      const [first] = matches;
      const found = first && matches.length === 1 && (refine ? await refine(first) : first);
      ambiguousSince = matches.length > 1 ? (ambiguousSince ?? performance.now()) : undefined;
      if (ambiguousSince !== undefined) {
        failure = () => ambiguous(target, matches);
        if (performance.now() - ambiguousSince > AMBIGUITY_MS) break;
      } else if (!found) {
        failure = async () => (target.ref && !first ? stale(target) : notFound(tab, target, purpose, all[0]));
        if (target.ref) break;
        if (attempt % 4 === 1) await dismissWall(step, tab);
      } else {
        const taken = found.progress?.aim;
        const aim = await (taken ? aimAt(found, purpose, !announcing, taken) : prepare(found, !announcing));
        if (aim.state === "ready" && announcing) {
          const { facts, atOnce } = await announce(step, found, approach, aim.point);
          agreedTo = identity(facts);
          if (!atOnce) continue;
          // A field has the focus already. A press has yet to be guarded.
          const final = purpose === "fill" ? aim : await prepare(found, true);
          if (final.state === "ready") return { ...found, point: final.point };
          continue;
        }
        if (aim.state === "ready") {
          // The page may have changed while the approval was awaited. A redrawn element will do; another row's will not.
          const isSame = !agreedTo || agreedTo === identity(await found.frame.call("describe", found.handle, purpose));
          if (!isSame) throw stale(target);
          return { ...found, point: aim.point };
        }
        failure = () => notReady(found, aim);
        await clearTheWay(step, found, aim, attempt);
      }
    } catch (error) {
      if (!(error instanceof GoneError)) throw error;
    }
    if (step.timeLeft() <= 0 && (attempt > 0 || step.limit() === 0)) break;
    await sleep(POLL_MS[Math.min(attempt, POLL_MS.length - 1)] ?? 0, step.signal);
  }
  throw (await unlessGone(failure())) ?? stale(target);
}

export const pointing = (purpose: Purpose): Approach => ({
  purpose,
  eager: purpose === "click",
  prepare: (found, final) => aimAt(found, purpose, final && purpose !== "hover" && purpose !== "drop"),
});

/** Repeats a press for as long as the page keeps moving under it. Each miss was swallowed, so none had an effect. */
export async function pressUntilHit(
  step: Step,
  aim: () => Promise<Located & { point: Point }>,
  style?: ClickStyle,
): Promise<Located> {
  for (let misses = 0; ; misses++) {
    const found = await aim();
    if (await press(step, found, found.point, style)) return found;
    if (misses >= 2 && step.timeLeft() <= 0) throw await notReady(found, { state: "moving" });
  }
}

/** Clicks an element that is already known, such as an option of an open list. */
export function clickLocated(step: Step, found: Located, style?: ClickStyle): Promise<Located> {
  const aimAtIt = async (): Promise<Located & { point: Point }> => {
    for (let attempt = 0; ; attempt++) {
      const aim = await aimAt(found, "click", true);
      if (aim.state === "ready") return { ...found, point: aim.point };
      if (attempt > 10 && step.timeLeft() <= 0) throw await notReady(found, aim);
      await clearTheWay(step, found, aim, 0);
      await sleep(40, step.signal);
    }
  };
  return pressUntilHit(step, aimAtIt, style);
}

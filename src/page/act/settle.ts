import { activity, beginAction, hears, idle } from "../dom/hook-link.ts";
import { holdsControls } from "../dom/roles.ts";
import { allAnimations, focused } from "../dom/tree.ts";
import { namingOf } from "../names/names.ts";
import type { Settled } from "../protocol.ts";
import { glimpseSoon, startGlimpsing, stopGlimpsing } from "../view/glimpses.ts";
import { releaseGuard } from "./press-guard.ts";

const LONGEST_ANIMATION_MS = 1000;
const REVEALS = /^(opacity|visibility|height|maxHeight|width|maxWidth|clipPath|gridTemplateRows|transform|translate)$/;
/** A page that posts itself messages for ever is not waited for. */
const MAX_RENDER_SLICES = 100;

let began = 0;
let invalid: Element[] = [];
let downloading = false;

function noteDownload({ downloadRequest }: NavigateEvent): void {
  downloading ||= downloadRequest !== null;
}

function noteInvalid({ target }: Event): void {
  if (target instanceof Element) invalid.push(target);
}

/** A script's own check raises `invalid` too, but only a refused form puts the focus on the field at fault. */
function refusal(): { invalid?: string } {
  const field = invalid.find((one) => one === focused() && one.matches(":user-invalid"));
  return field && "validationMessage" in field
    ? { invalid: `${namingOf(field).name}: ${field.validationMessage}` }
    : {};
}

/** What the browser has done about the action. Each is told only once. */
function takeEvents(): Pick<Settled, "downloading" | "invalid"> {
  const events = { downloading, ...refusal() };
  downloading = false;
  invalid = [];
  return events;
}

/** From here on, what the page starts is the action's doing. */
export function begin(): void {
  began = performance.now();
  invalid = [];
  releaseGuard();
  stopGlimpsing();
  addEventListener("invalid", noteInvalid, true);
  navigation.addEventListener("navigate", noteDownload);
  beginAction();
}

let channel: MessageChannel | undefined;

/** Lets the tasks that are already queued run. */
export function nextTask(): Promise<unknown> {
  channel ??= new MessageChannel();
  const { port1, port2 } = channel;
  return new Promise((resolve) => {
    port1.addEventListener("message", resolve, { once: true });
    port1.start();
    port2.postMessage(0);
  });
}

/** Scroll events and observers wait for a frame. A frame that is out of sight gets none, hence the timer. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(nextTask()));
    setTimeout(resolve, 100);
  });
}

/** Whether something with text or controls is fading or sliding, or the page awaits an animation's end. Ripples and spinners do not count. */
function isRevealing(): boolean {
  return allAnimations().some(({ effect, playState, startTime }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const { target } = effect;
    const earlier = startTime !== null && Number(startTime) < began - 20;
    if (!target || earlier || Number(effect.getComputedTiming().endTime) > LONGEST_ANIMATION_MS) return false;
    if (hears(target, "ending")) return true;
    if (
      target.matches("a:hover,button:hover,label") ||
      !(target.textContent?.trim() || holdsControls(target) || target.querySelector("slot:not([name])"))
    )
      return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALS.test(property)));
  });
}

/** Returns as soon as all that the action set off in this document has ended, or at the cap. */
export async function settle(capMs: number, glimpses = false): Promise<Settled> {
  if (glimpses) startGlimpsing();
  const press = releaseGuard();
  const until = performance.now() + capMs;
  let { selfMessages } = activity();
  let slices = 0;
  let quiet = false;
  let tasks = 0;
  let hasLooked = false;
  while (!quiet && performance.now() <= until + 20) {
    await nextTask();
    tasks++;
    const now = activity();
    // What the action changed at once may be gone by the time the wait is over.
    if (now.pending > 0 && !hasLooked) glimpseSoon();
    hasLooked ||= now.pending > 0;
    if (now.pending > 0) await idle(Math.min(200, until + 20 - performance.now()));
    // The page hears of an animation's end only with a frame.
    else if (isRevealing()) await nextFrame();
    else quiet = now.selfMessages === selfMessages || ++slices > MAX_RENDER_SLICES;
    selfMessages = now.selfMessages;
  }
  return { quiet, waited: tasks > 1, press, ...takeEvents() };
}

/** What `settle` would give, if that would return at once. It waits for nothing but the tasks that are queued. */
export async function settledAlready(glimpses: boolean): Promise<Settled | undefined> {
  if (glimpses) startGlimpsing();
  const before = activity();
  await nextTask();
  const now = activity();
  const isQuiet = now.pending === 0 && now.selfMessages === before.selfMessages && !isRevealing();
  return isQuiet ? { quiet: true, waited: false, press: releaseGuard(), ...takeEvents() } : undefined;
}

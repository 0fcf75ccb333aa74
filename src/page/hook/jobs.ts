import { CHANNEL, signal } from "./channel.ts";
import { hardened } from "./wrap.ts";

/** Settling waits for a shorter timer. One up to the second limit may still send what the action meant to. */
export const FOLLOWED_TIMER_MS = 1000;
export const OWED_TIMER_MS = 10_000;
const ANIMATION_MS = 100;
/** A chain that keeps repeating itself for this long is polling or animating, and will not end. */
const REPEAT_MS = 700;
/** A loop that pauses for less than this between its requests is working through them, not polling. */
const PAUSE_MS = 100;
/** While a page loads, a request that is held for this long and then made again is a long poll. */
const LONG_POLL_MS = 500;
const MAX_RECURRING = 500;
const MAX_CHAIN = 400;
/** How many promise hops after a job ends still count as its doing. */
const CONTINUATION_HOPS = 24;

/** A timer, frame or request. It is followed if the current action caused it, directly or through other jobs. */
export interface Job {
  signature: string;
  began: number;
  /** How long a timer has to run. */
  delay: number;
  isRequest?: boolean;
  action: number;
  followed: boolean;
  /** Some action's input caused it, however long ago, so it may still send what that action meant to. */
  owed: boolean;
  /** Its chain has come round to the same work again. */
  repeats: boolean;
  cause?: Job | undefined;
}

const now = performance.now.bind(performance);
const later = queueMicrotask.bind(window);

const isInput = (event: Event | undefined): boolean =>
  event instanceof UIEvent || event instanceof SubmitEvent || event?.type === "change";

/** Whether the page does this on its own account. */
export const isBackground = ({ followed, owed, repeats }: Job): boolean => !followed && (repeats || !owed);

export class Jobs {
  /** Counts messages that the page posts to itself, as frameworks do to render in slices. */
  selfMessages = 0;
  toWorkers = 0;
  /** The page's slow intervals. */
  readonly ticking = hardened(new Set<unknown>());
  /** The job behind each XHR or socket, for the events that it raises. */
  readonly bySource = hardened(new WeakMap<object, Job>());
  readonly #pending = hardened(new Set<Job>());
  readonly #owed = hardened(new Set<Job>());
  readonly #polling = hardened(new Set<Job>());
  readonly #recurring = hardened(new Set<string>());
  /** 0 is the loading of the page. */
  #action = 0;
  #running: Job | undefined;

  constructor(private readonly channelNode: Text) {
    channelNode.addEventListener(CHANNEL.begin, () => {
      this.#action++;
      this.#pending.clear();
      this.toWorkers = 0;
    });
    channelNode.addEventListener(CHANNEL.ask, () => {
      const unfinished = `${this.#owed.size} ${this.#polling.size} ${this.ticking.size} ${this.toWorkers}`;
      signal(channelNode, CHANNEL.state, `${this.#pending.size} ${this.selfMessages} ${unfinished}`);
    });
  }

  /** `delay` is how long a timer has to run. */
  start(signature: string, cause = this.#cause(), delay = 0): Job {
    // Without a known cause, the user's input or the job's own past decides.
    const caused = cause ? this.#isCurrent(cause) : isInput(window.event) || !this.#recurring.has(signature);
    const repeats = cause?.repeats === true || this.#repeats(signature, cause);
    const isSoon = delay < FOLLOWED_TIMER_MS;
    const followed = isSoon && caused && !repeats;
    const owed = delay <= OWED_TIMER_MS && (cause ? cause.owed : caused && this.#action > 0);
    const keptCause = (followed || owed) && !repeats ? cause : undefined;
    const job = { signature, began: now(), delay, action: this.#action, followed, owed, repeats, cause: keptCause };
    const isPagesOwnLoop = cause && isSoon && (repeats || !owed);
    if (followed) this.#pending.add(job);
    else if (isPagesOwnLoop && this.#recurring.size < MAX_RECURRING) this.#recurring.add(signature);
    const isAnimation = delay > 0 && delay < ANIMATION_MS;
    if (owed && !(repeats && isAnimation)) (repeats ? this.#polling : this.#owed).add(job);
    return job;
  }

  end(job: Job | undefined): void {
    if (!job) return;
    this.#owed.delete(job);
    this.#polling.delete(job);
    if (this.#pending.delete(job) && this.#pending.size === 0) signal(this.channelNode, CHANNEL.idle);
  }

  /** Ends a job, and takes it as the cause of whatever starts in the rest of this task. */
  continueFrom(job: Job): void {
    this.#running = job;
    let hops = CONTINUATION_HOPS;
    const hop = (): void => {
      if (this.#running !== job) return;
      if (hops-- > 0) later(hop);
      else this.#running = undefined;
    };
    later(hop);
    this.end(job);
  }

  countSelfMessage(): void {
    const cause = this.#cause();
    if (!cause || this.#isCurrent(cause)) this.selfMessages++;
  }

  #cause(): Job | undefined {
    const source = window.event?.target;
    return this.#running ?? (source ? this.bySource.get(source) : undefined);
  }

  #isCurrent(job: Job): boolean {
    return job.followed && job.action === this.#action;
  }

  #repeats(signature: string, cause: Job | undefined): boolean {
    // Loops that start with the page are rarely worth a second round.
    const patience = this.#action === 0 ? 50 : REPEAT_MS;
    let length = 0;
    let paused = 0;
    let requesting = 0;
    let ended = now();
    for (let earlier = cause; earlier; earlier = earlier.cause) {
      if (++length > MAX_CHAIN) return true;
      if (earlier.isRequest) requesting += ended - earlier.began;
      paused += earlier.delay;
      ended = earlier.began;
      if (earlier.signature !== signature || now() - earlier.began < patience) continue;
      const isLongPoll = this.#action === 0 && requesting > LONG_POLL_MS;
      return requesting === 0 || isLongPoll || paused >= Math.max(PAUSE_MS, requesting);
    }
    return false;
  }
}

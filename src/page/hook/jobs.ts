import { CHANNEL, signal } from "./channel.ts";
import { hardened } from "./wrap.ts";

/** A chain that keeps repeating itself for this long is polling or animating, and will not end. */
const REPEAT_MS = 700;
const MAX_CHAIN = 120;
/** How many promise hops after a job ends still count as its doing. */
const CONTINUATION_HOPS = 24;

/** A timer, frame or request. It is followed if the current action caused it, directly or through other jobs. */
export interface Job {
  signature: string;
  began: number;
  action: number;
  followed: boolean;
  cause?: Job | undefined;
}

const now = performance.now.bind(performance);
const later = queueMicrotask.bind(window);

export class Jobs {
  /** Counts messages that the page posts to itself, as frameworks do to render in slices. */
  pulses = 0;
  /** The job behind each XHR or socket, for the events that it raises. */
  readonly bySource = hardened(new WeakMap<object, Job>());
  readonly #pending = hardened(new Set<Job>());
  readonly #recurring = hardened(new Set<string>());
  /** 0 is the loading of the page. */
  #action = 0;
  #running: Job | undefined;

  constructor(private readonly line: Text) {
    line.addEventListener(CHANNEL.begin, () => {
      this.#action++;
      this.#pending.clear();
    });
    line.addEventListener(CHANNEL.ask, () => signal(line, CHANNEL.state, `${this.#pending.size} ${this.pulses}`));
  }

  start(signature: string, cause = this.#cause(), worthWaiting = true): Job {
    // Without a known cause, the user's input or the job's own past decides.
    const caused = cause ? this.#isCurrent(cause) : window.event instanceof UIEvent || !this.#recurring.has(signature);
    const followed = worthWaiting && caused && !this.#repeats(signature, cause);
    const job = { signature, began: now(), action: this.#action, followed, cause: followed ? cause : undefined };
    if (followed) this.#pending.add(job);
    else if (cause && worthWaiting && this.#recurring.size < 500) this.#recurring.add(signature);
    return job;
  }

  end(job: Job | undefined): void {
    if (job && this.#pending.delete(job) && this.#pending.size === 0) signal(this.line, CHANNEL.idle);
  }

  /** Ends a job, and blames it for whatever starts in the rest of this task. */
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

  pulse(): void {
    const cause = this.#cause();
    if (!cause || this.#isCurrent(cause)) this.pulses++;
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
    for (let earlier = cause; earlier; earlier = earlier.cause) {
      if (++length > MAX_CHAIN) return true;
      if (earlier.signature === signature && now() - earlier.began >= patience) return true;
    }
    return false;
  }
}

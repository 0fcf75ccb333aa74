import { unlessAborted, within } from "../../base/deadline.ts";
import { invalid, LegworkError } from "../../base/errors.ts";
import { sha256 } from "../../base/ids.ts";
import type { Redactor } from "../../base/redactor.ts";
import { createTurns } from "../../base/turns.ts";
import { ExtensionRelay } from "../../browser/relay/relay.ts";
import type { BrowserSource, BrowserState, SessionBrowser } from "../../browser/types.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RelayEnding } from "../../contract/relay.ts";
import type { Session, SessionRequest } from "../../contract/sessions.ts";
import type { SessionRow } from "../../store/sessions.ts";
import type { Context } from "../context.ts";
import { inBackground } from "../failures.ts";
import { Folder } from "../files/folder.ts";
import { type NamedSecret, redactorFor } from "../secrets.ts";
import type { HeldBrowser, OpenBrowser } from "./browsers.ts";
import { Screen } from "./screen.ts";

const DEFAULT_IDLE_MS = 5 * 60_000;
/** Between tasks a relayed tab is its user's again: the server sees nothing of it, and answers none of its dialogs. */
const RELAYED_IDLE_MS = 500;
/** A login is stored at the first pause after it, so that it survives a crash of Chrome or of the server. */
const CHECKPOINT_AFTER_MS = 400;
const MOST_SECRET_CHARACTERS = 2_000_000;

/** The secrets are kept because the restored page may show them again. */
interface Saved {
  state?: BrowserState;
  secrets: NamedSecret[];
}

/** The use of a session's browser. While any is held, the session is not idle. */
export type Lease = { browser: SessionBrowser } & Disposable;

/** A session on its own machine: it gets a browser when one is needed, and gives it up when idle. */
export class LiveSession {
  readonly setup: SessionRequest;
  /** Set if its browser is a tab that the extension relays. */
  readonly relay: ExtensionRelay | undefined;
  readonly redactor: Redactor;
  readonly folder: Folder;
  readonly screen: Screen;
  /** Orders whole pieces of work: a batch of actions, a run, a job. */
  readonly takeTurn = createTurns();
  /** The ids of its runs and jobs that have not ended. */
  readonly pending = new Set<string>();
  /** Set when it is being removed: work that has not started never will. Work fails if it has expired. */
  ending?: { failure?: Failure };
  /** How many are connected to its CDP door. */
  scripts = 0;
  /** Set while a person is showing a task in it. */
  isRecording = false;
  readonly #changeBrowser = createTurns();
  readonly #saved: Saved;
  #savedDigest = "";
  #held?: HeldBrowser;
  #leases = 0;
  #timers: Timer[] = [];

  constructor(
    private readonly context: Context,
    private readonly openBrowser: OpenBrowser,
    readonly row: SessionRow,
    private readonly onTabClosed: () => Promise<void>,
  ) {
    const { store } = context;
    this.setup = store.vault.open(row.setup);
    this.#saved = row.saved ? store.vault.open<Saved>(row.saved) : { secrets: [] };
    if (this.setup.browser?.source === "relayed") this.relay = new ExtensionRelay(this.#heard.bind(this));
    this.redactor = redactorFor(this.#saved.secrets);
    this.folder = new Folder(context, row, this.redactor);
    this.screen = new Screen(this.folder);
  }

  get status(): Session["status"] {
    if (this.pending.size > 0) return "busy";
    return this.#held ? "active" : "idle";
  }

  /** A run's input would be taken for the person's. */
  refuseIfRecording(): void {
    if (this.isRecording)
      throw new LegworkError("session_busy", "The session is recording. Finish or drop that first.");
  }

  /** Throws if the session would then have more secrets to hide than it may. */
  hide(secrets: NamedSecret[]): void {
    const known = new Set(this.#saved.secrets.map(([, value]) => value));
    const all = [...this.#saved.secrets, ...secrets.filter(([, value]) => !known.has(value))];
    const characters = all.reduce((sum, [, value]) => sum + value.length, 0);
    if (all.length > this.#saved.secrets.length && characters > MOST_SECRET_CHARACTERS) {
      throw invalid(
        "secrets",
        "A session hides every secret that was used in it, up to 2,000,000 characters. Open a new one.",
      );
    }
    this.#saved.secrets = all;
    for (const [name, value] of secrets) this.redactor.add(name, value);
  }

  /** Replaces a browser that has died or was given up. Queued work passes a signal, and waits until it aborts. */
  async lease(signal?: AbortSignal): Promise<Lease> {
    const stack = new DisposableStack();
    const { browser } = stack.use(await this.keepAwake(signal));
    stack.use(browser.door?.takeTurn());
    return { browser, [Symbol.dispose]: () => stack.dispose() };
  }

  /** A lease that leaves the browser to the scripts at its CDP door. */
  async keepAwake(signal?: AbortSignal): Promise<Lease> {
    this.#leases++;
    this.#clearTimers();
    try {
      const { browser } = this.#held?.browser.alive ? this.#held : await this.#wake(signal);
      return { browser, [Symbol.dispose]: () => this.#endLease() };
    } catch (error) {
      this.#endLease();
      throw error;
    }
  }

  /** Stores the cookies and storage now. */
  checkpoint(): Promise<void> {
    return this.#changeBrowser(() => this.#save(this.#held));
  }

  /** Gives up the browser for good. With `keep`, the session can go on after a restart. */
  async close(keep: boolean): Promise<void> {
    this.screen.close();
    this.#clearTimers();
    await this.#changeBrowser(() => this.#release(keep));
    this.relay?.close();
  }

  get #source(): BrowserSource | undefined {
    const { browser } = this.setup;
    return browser?.source === "relayed" ? this.relay && { ...browser, relay: this.relay } : browser;
  }

  #heard(ending: RelayEnding, failure: LegworkError): void {
    const { bus, log } = this.context;
    // A run that waits for its user or its model would not notice by itself that the tab has gone.
    const isWithdrawn = ending === "cancelled" || ending === "closed";
    for (const workId of this.pending) {
      if (ending === "stopped") bus.control.publish(workId, { type: "stop" });
      if (isWithdrawn) bus.control.publish(workId, { type: "stop", failure: failure.toFailure() });
    }
    // After its work has failed for that reason, which a deletion would hide.
    if (ending === "closed") inBackground(this.takeTurn(async () => {}).then(this.onTabClosed), log);
  }

  #wake(signal?: AbortSignal): Promise<HeldBrowser> {
    const { context, row, redactor, screen } = this;
    const setup = { ...this.setup, browser: this.#source };
    const waking = this.#changeBrowser(async () => {
      screen.closed.throwIfAborted();
      if (this.#held?.browser.alive) return this.#held;
      await this.#release(false);
      const order = { tenantId: row.tenantId, holder: row.id, setup, redactor, state: this.#saved.state, signal };
      this.#held = await this.openBrowser(order);
      screen.show(this.#held.browser.driver);
      return this.#held;
    });
    // A queued run may be waiting for the pool ahead of this call, and a request must not wait as long.
    const queuedAhead = !signal && this.pending.size > 0;
    if (!queuedAhead) return unlessAborted(waking, signal);
    return within(context.settings.POOL_WAIT_MS, waking, () => {
      throw new LegworkError("too_busy", "The session is waiting for a browser. Try again shortly.");
    });
  }

  #endLease(): void {
    if (--this.#leases > 0 || this.screen.closed.aborted) return;
    const { log } = this.context;
    const rest = async (): Promise<void> => (this.#leases === 0 ? this.#release(true) : undefined);
    const idleMs = this.setup.idleTimeoutMs ?? (this.relay ? RELAYED_IDLE_MS : DEFAULT_IDLE_MS);
    this.#timers = [
      setTimeout(() => inBackground(this.checkpoint(), log), CHECKPOINT_AFTER_MS),
      setTimeout(() => inBackground(this.#changeBrowser(rest), log), idleMs),
    ];
  }

  #clearTimers(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  async #release(save: boolean): Promise<void> {
    await using held = this.#held;
    this.#held = undefined;
    await held?.browser.driver.handBack();
    this.screen.show(undefined);
    if (save) await this.#save(held);
  }

  async #save(held: HeldBrowser | undefined): Promise<void> {
    const state = await held?.checkpoint();
    if (!state) return;
    this.#saved.state = state;
    const digest = sha256(JSON.stringify(this.#saved));
    if (digest === this.#savedDigest) return;
    const { store } = this.context;
    await store.commit([store.sessions.save(this.row.id, store.vault.seal(this.#saved))]);
    this.#savedDigest = digest;
  }
}

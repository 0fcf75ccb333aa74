import type { CDPSession } from "puppeteer";
import { unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { adviceOn } from "../../net/failures.ts";
import type { HttpLogin } from "../../net/types.ts";
import type { GestureReport } from "../../page/record/types.ts";
import type { ChromeProcess } from "../chrome/launch.ts";
import type { PageScripts } from "../chrome/scripts.ts";
import type { BrowserSetup } from "../setup.ts";
import type { Downloads } from "./downloads.ts";
import { type Frame, GoneError, type PageContext } from "./frame.ts";
import { FrameTree } from "./frame-tree.ts";
import type { Journal } from "./journal.ts";
import type { PersonInTabs } from "./person.ts";
import type { GateRules } from "./rules.ts";

const RECOVERY_MS = 2000;
const DEFAULT_VIEWPORT = { width: 1280, height: 800 };

/** How long a call may go unanswered before the page's script is ended, or Chrome is killed. */
export interface Patience {
  pageMs: number;
  chromeMs: number;
}

/** The browser, as a tab sees it. */
export interface TabHost {
  readonly process: ChromeProcess;
  readonly scripts: PageScripts;
  readonly patience: Patience;
  readonly send: CDPSession["send"];
  createPage(contextId: string | undefined): Promise<{ id: string; session: CDPSession }>;
  closePage(tab: Tab): Promise<unknown>;
}

/** What a tab shares with the others of its set. */
export interface TabOwner {
  readonly chrome: TabHost;
  readonly setup: Omit<BrowserSetup, "redactor">;
  readonly pageContext: PageContext;
  readonly rules: GateRules;
  readonly logins: HttpLogin[];
  readonly origins: Set<string>;
  canBeReset: boolean;
  readonly journal: Journal;
  readonly downloads: Downloads;
  /** Set if people's own scripts may come through the CDP door. */
  readonly script: Script | undefined;
  readonly person: PersonInTabs | undefined;
  readonly recorder: TabRecorder | undefined;
  redact(text: string): string;
  changed(): void;
  close(tab: Tab): Promise<void>;
}

/** What tabs need of a recording that is under way. `record/recorder.ts` implements it. */
export interface TabRecorder {
  readonly hearingChooser: Promise<void> | undefined;
  attach(session: CDPSession, tab: Tab): Promise<void>;
  hear(tab: Tab, report: GestureReport): void;
}

/** Somebody's own script, which shares the tabs through the CDP door. */
export interface Script {
  readonly hasTurn: boolean;
  takeDialog(session: CDPSession): void;
}

export class Tab {
  readonly frames: FrameTree;
  /** Resolves once the tab has been instrumented. */
  ready: Promise<unknown> = Promise.resolve();
  /** Aborts when the tab closes or crashes, or the browser goes. */
  readonly ended: AbortSignal;
  /** Counts the documents that the tab has shown. */
  documents = 0;
  /** A page opened it by itself. */
  isUnasked = false;
  /** The last document came from a POST, so loading it again would send the form again. */
  posted = false;
  status: number | undefined;
  /** A PDF that the page shows in a frame. */
  embeddedPdf: string | undefined;
  /** The answer on its way to becoming the next document. */
  incoming: { posted: boolean; status?: number } = { posted: false };
  /** The ids of requests that the gate stopped before they left. */
  readonly heldRequests = new Set<string>();
  readonly openSockets = new Set<string>();
  /** The addresses of the sockets that were open before we came to the page. */
  readonly earlierSockets = new Set<string>();
  #measured: Tab["viewport"] | undefined;
  readonly #end = new AbortController();

  constructor(
    readonly id: string,
    readonly session: CDPSession,
    readonly owner: TabOwner,
    readonly opener?: Tab,
  ) {
    const { scripts, process } = owner.chrome;
    this.ended = AbortSignal.any([this.#end.signal, process.gone]);
    const host = { script: scripts.page, context: owner.pageContext, guard: this.guard.bind(this) };
    this.frames = new FrameTree(id, session, host, {
      changed: () => owner.changed(),
      committed: (frame) => this.#committed(frame),
    });
    session.on("Inspector.targetCrashed", () =>
      this.end(new LegworkError("browser_crashed", "The page crashed. The next call opens it again.")),
    );
    session.on("Page.frameResized", () => this.measure().catch(() => undefined));
  }

  get main(): Frame {
    return this.frames.main;
  }

  get viewport(): { width: number; height: number } {
    return this.#measured ?? this.owner.setup.viewport ?? DEFAULT_VIEWPORT;
  }

  /** Its size and its pixels are its user's or a script's choice, and not ours. */
  get isSizedByOthers(): boolean {
    return this.owner.chrome.process.source === "relayed" || this.owner.setup.cdp === true;
  }

  get hasSocket(): boolean {
    return this.openSockets.size + this.earlierSockets.size > 0;
  }

  /** What runs in each document's own world. */
  get scriptsOfPage(): string[] {
    const { scripts, process } = this.owner.chrome;
    return process.source === "relayed" ? [scripts.hook, scripts.keptFiles] : [scripts.hook];
  }

  async measure(): Promise<void> {
    if (this.isSizedByOthers && this.main.world) this.#measured = await this.main.call("viewport");
  }

  readonly send = <Method extends Parameters<CDPSession["send"]>[0]>(
    method: Method,
    params?: Parameters<typeof this.session.send<Method>>[1],
    extraMs = 0,
  ): ReturnType<typeof this.session.send<Method>> =>
    this.guard(this.session.send(method, params), this.session, extraMs);

  end(reason: Error): void {
    this.#end.abort(reason);
    this.owner.changed();
  }

  /** The proxy knows a better reason than Chrome's, if it was the one that failed. */
  navigationFailed(address: string, reason: string): void {
    const url = new URL(address);
    const known = this.owner.chrome.process.proxy?.failureOf(url);
    const advice = adviceOn(reason) ?? "Check the address.";
    const message = `${url.host} could not be loaded (${reason.replace("net::", "")}). ${advice}`;
    this.refuse(new LegworkError(known?.code ?? "navigation_failed", known?.message ?? message));
  }

  /** A page that cannot be had fails the action, unless it is a popup that nobody asked for. That is only closed. */
  refuse(why: LegworkError): void {
    const { owner } = this;
    const isBlank = !this.main.url.startsWith("http") || this.documents === 0;
    if (!this.isUnasked || !isBlank) owner.journal.failure ??= why;
    else if (!this.ended.aborted) {
      owner.journal.blockedPopups.push(why.message);
      owner.close(this).catch(() => undefined);
    }
  }

  /** Applies the session's viewport, locale, time zone and user agent. */
  emulate(session = this.session): Promise<unknown> {
    const { locale, timezone, userAgent = "" } = this.owner.setup;
    const { width, height } = this.owner.setup.viewport ?? DEFAULT_VIEWPORT;
    const isResized = session === this.session && this.owner.chrome.process.source !== "relayed";
    const metrics = { width, height, screenWidth: width, screenHeight: height, deviceScaleFactor: 1, mobile: false };
    // Tabs that share a process share its locale, and only the first may set it.
    const shared = (error: unknown): void => {
      if (!/already in effect/.test(String(error))) throw error;
    };
    return Promise.all([
      isResized && session.send("Emulation.setDeviceMetricsOverride", metrics),
      locale && session.send("Emulation.setLocaleOverride", { locale }).catch(shared),
      (locale || userAgent) && session.send("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: locale }),
      timezone && session.send("Emulation.setTimezoneOverride", { timezoneId: timezone }).catch(shared),
    ]);
  }

  #committed(frame: Frame): void {
    if (frame !== this.main) {
      const isForeign = frame.url.startsWith("http") && !frame.url.startsWith(`${this.main.origin}/`);
      if (isForeign) this.owner.canBeReset = false;
      return;
    }
    this.documents++;
    this.owner.journal.hasNavigated = true;
    this.openSockets.clear();
    this.earlierSockets.clear();
    ({ posted: this.posted, status: this.status } = this.incoming);
    this.incoming = { posted: false };
    this.embeddedPdf = undefined;
    if (/^https?:/.test(frame.url) && !this.owner.rules.blank) this.owner.origins.add(new URL(frame.url).origin);
  }

  /** Bounds a call by a deadline and by the life of the tab. */
  async guard<T>(work: Promise<T>, session: CDPSession, extraMs = 0): Promise<T> {
    try {
      return await within(this.owner.chrome.patience.pageMs + extraMs, unlessAborted(work, this.ended), async () => {
        // A page that has asked a person something is waiting, not stuck.
        const { question } = this.owner.person ?? {};
        if (!question) return this.#recoverStuckPage(session);
        await unlessAborted(question.closed.promise, this.ended);
        return this.guard(work, session);
      });
    } catch (error) {
      // A dying browser fails its calls a moment before it says why.
      if (session.detached && !this.ended.aborted) await Bun.sleep(0);
      this.ended.throwIfAborted();
      throw session.detached ? new GoneError() : error;
    }
  }

  /** A call got no answer: the page is still on its way, its script is in a loop, or its process is frozen. */
  async #recoverStuckPage(session: CDPSession): Promise<never> {
    await this.owner.chrome.send("Browser.getVersion");
    if (this.main.phase === "fetching")
      throw new LegworkError("timeout", "The next page has not answered yet. Wait, or go elsewhere.");
    const stopped = await within(
      RECOVERY_MS,
      session.send("Runtime.terminateExecution").then(
        () => true,
        () => false,
      ),
      () => false,
    );
    if (stopped)
      throw new LegworkError(
        "timeout",
        "The page stopped responding, so its script was ended. Reload it if it misbehaves.",
      );
    const frozen = new LegworkError("browser_crashed", "The page froze and was closed. The next call opens it again.");
    this.end(frozen);
    throw frozen;
  }
}

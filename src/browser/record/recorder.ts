import type { CDPSession, Protocol } from "puppeteer";
import { within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Redactor } from "../../base/redactor.ts";
import { ACTION_TRAITS, type Action } from "../../contract/actions.ts";
import type { Deed, GestureReport, MarkKind } from "../../page/record/types.ts";
import { reopen } from "../actions/perform.ts";
import { settle } from "../actions/settle.ts";
import { Step } from "../actions/step.ts";
import { hopsOf, isRead } from "../exchanges.ts";
import { personAt, unanswered } from "../input/person-input.ts";
import { type Frame, WORLD } from "../tabs/frame.ts";
import { Journal } from "../tabs/journal.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { ActOptions, Driver, FileBox, Intent, Outcome, PageFacts } from "../types.ts";
import { inFrame } from "../view/frames.ts";
import { inspect } from "../view/observe.ts";
import type { Gesture } from "./gesture.ts";
import { watchTravel } from "./travel.ts";

export const MAX_GESTURES = 2000;
/** Keys follow each other faster than this, and the page is looked at only in a pause. */
const PAUSE_MS = 120;
const DOWNLOAD_MS = 60_000;
const FRAMES_MS = 3000;
/** Hiding a shorter secret would mangle the page's own words. No step holds a secret in any case. */
const MIN_HIDDEN = 4;
/** A tab or a frame can go at any moment, which is no fault. */
const ignore = (): undefined => undefined;

/** Notes what a person does in a set of tabs. The pages say what each gesture meant; this adds what came of it. */
export class Recorder {
  /** The first stands for opening the page on which the recording began. */
  readonly gestures: Gesture[] = [];
  pointsAt: MarkKind | undefined;
  /** When the person last did something. */
  activeAt = performance.now();
  /** Resolves once the page listens to the file chooser that opened last. */
  hearingChooser: Promise<void> | undefined;
  readonly #byPagesId = new Map<number, Gesture>();
  readonly #undo: (() => void)[] = [];
  #latest: { tab: Tab | undefined; documents: number; known: Tab[] } | undefined;
  #pause: Timer | undefined;
  #looking: Promise<void> | undefined;
  #isTaking = false;

  private constructor(
    private readonly tabs: Tabs,
    private readonly files: FileBox,
    private readonly redactor: Redactor,
  ) {}

  static async start(tabs: Tabs, files: FileBox, redactor: Redactor): Promise<Recorder> {
    const recorder = new Recorder(tabs, files, redactor);
    await tabs.person?.leave();
    await reopen(new Step(tabs, { type: "look" }, { files }));
    const { main } = await tabs.current();
    // An address that was reached by a redirect may be good for this visit only.
    const arrival = tabs.journal.exchanges.findLast((each) => each.kind === "document" && isRead(each));
    const hops = arrival ? hopsOf(arrival).map(({ url }) => url) : [];
    const url = hops.at(-1) === main.url.replace(/#.*/, "") && hops.length > 1 ? (hops[0] ?? main.url) : main.url;
    recorder.#begin(tabs.active, url.startsWith("http") ? [{ action: { type: "goto", url } }] : []);
    tabs.recorder = recorder;
    const sessionsOf = (tab: Tab): CDPSession[] => [...new Set(tab.frames.all.map(({ session }) => session))];
    await Promise.all(tabs.list.flatMap((tab) => sessionsOf(tab).map((session) => recorder.attach(session, tab))));
    personAt(tabs, files);
    await recorder.#tellFrames(true);
    await recorder.#look();
    return recorder;
  }

  get isClosed(): boolean {
    return this.tabs.chrome.process.gone.aborted || this.tabs.list.length === 0;
  }

  get isFull(): boolean {
    return this.gestures.length >= MAX_GESTURES;
  }

  /** Has every later document of a tab's, or of a frame's own process, record from its start. */
  async attach(session: CDPSession, tab: Tab): Promise<void> {
    const hearChooser = async ({ frameId, backendNodeId }: Protocol.Page.FileChooserOpenedEvent): Promise<void> => {
      const executionContextId = tab.frames.get(frameId)?.world?.id;
      const { object } = await session.send("DOM.resolveNode", { backendNodeId, executionContextId });
      const functionDeclaration = "function () { legwork.hearChooser(this); }";
      await session.send("Runtime.callFunctionOn", { functionDeclaration, objectId: object.objectId });
    };
    const onChooser = (event: Protocol.Page.FileChooserOpenedEvent): void => {
      this.hearingChooser = hearChooser(event).catch(ignore);
    };
    session.on("Page.fileChooserOpened", onChooser);
    this.#undo.push(() => session.off("Page.fileChooserOpened", onChooser));
    if (session === tab.session) this.#undo.push(this.#watchTravel(tab));
    const [{ identifier }] = await Promise.all([
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: "legwork.record(true)", worldName: WORLD }),
      session.send("Page.enable", { enableFileChooserOpenedEvent: true }),
    ]);
    this.#undo.push(() => void session.send("Page.removeScriptToEvaluateOnNewDocument", { identifier }).catch(ignore));
  }

  hear(tab: Tab, { id, deeds, since, mark, start }: GestureReport): void {
    if (this.#isTaking && start) return;
    if (start && !this.isFull) {
      this.#noteTab(tab);
      const { origin, sight, hasScrolled, copied } = start;
      const before = sight && this.redactor.deep({ ...sight, url: tab.main.url, status: tab.status });
      const host = URL.parse(origin)?.hostname;
      this.#byPagesId.set(id, Object.assign(this.#begin(tab, []), { before, host, hasScrolled, copied }));
    }
    const gesture = this.#byPagesId.get(id);
    if (!gesture) return;
    Object.assign(gesture, { deeds, mark, since: since === undefined ? undefined : this.#byPagesId.get(since)?.id });
    if (deeds.some(({ target }) => target?.maySubmit)) this.hideSecrets();
    if (mark) void this.point(undefined);
    this.#lookSoon();
  }

  /** Takes an action while recording. It is a step as if the person had done it. */
  async take(action: Action, options: ActOptions, act: Driver["act"]): Promise<Outcome> {
    if (this.#isTaking) return act(action, options);
    // The page that is about to be left may be the site's answer to the last gesture.
    await this.rested();
    const outcome = await this.aside(async () => {
      this.hideSecrets();
      const gesture = this.#begin(this.tabs.active, []);
      let intent: Intent | undefined;
      const beforeSend = async (found: Intent): Promise<undefined> => {
        intent = found;
      };
      const outcome = await act(action, { beforeSend, glimpses: true, ...options });
      Object.assign(gesture, { journal: outcome, host: URL.parse(gesture.from)?.hostname });
      if (outcome.result.ok && !ACTION_TRAITS[action.type].informs) gesture.deeds = [deedOf(action, intent)];
      return outcome;
    });
    await this.#look(false);
    return outcome;
  }

  /** Does something in the tabs that is not the person's doing. */
  async aside<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.tabs.person?.leave();
    await this.#tellFrames(false);
    this.#isTaking = true;
    try {
      return await work();
    } finally {
      this.#isTaking = false;
      personAt(this.tabs, this.files);
      await this.#tellFrames(true);
    }
  }

  /** Resolves once the page has been looked at after the last gesture. */
  async rested(): Promise<void> {
    if (this.tabs.person?.question) return;
    if (this.#pause) this.#lookNow();
    await this.#looking;
  }

  /** The next press marks something of this kind, and does not reach the page. */
  async point(kind: MarkKind | undefined): Promise<void> {
    this.pointsAt = kind;
    await this.#tellFrames(true);
  }

  /** Notes something that the person named instead of pointing at it. */
  addMark(mark: Gesture["mark"], before: PageFacts): void {
    Object.assign(this.#begin(this.tabs.active, []), { mark, before, after: before });
  }

  /** From now on, what was typed into passwords is taken out of all that leaves the browser. */
  hideSecrets(): void {
    const typed = this.gestures.flatMap(({ deeds }) => deeds.filter(({ secret }) => secret && secret !== "likely"));
    for (const deed of new Map(typed.map((each) => [each.control, each])).values()) {
      const value = "value" in deed.action ? deed.action.value : "";
      if (value.length >= MIN_HIDDEN) this.redactor.add(deed.secret ?? "password", value);
    }
  }

  /** Brings the last gesture's address up to date, without asking the page anything. */
  update(): void {
    const last = this.gestures.at(-1);
    const { active } = this.tabs;
    if (!last || !this.#latest || this.isClosed) return;
    last.url = active?.main.url ?? last.url;
    last.navigated = active !== this.#latest.tab || active?.documents !== this.#latest.documents;
  }

  /** Waits for all that the last gesture set off, and gives the page. */
  async catchUp(): Promise<PageFacts | undefined> {
    const { tabs } = this;
    if (tabs.person?.question) throw unanswered(tabs.person.question.facts.message);
    if (this.isClosed) return undefined;
    this.#lookNow();
    await this.#looking;
    await this.#inFrames((frame) => frame.call("endGesture"));
    const isSaved = (): boolean => !tabs.downloads.isSavingForPerson;
    if (!(await tabs.until(isSaved, DOWNLOAD_MS)))
      throw new LegworkError("conflict", "A download is still under way. Wait for its end.");
    return this.gestures.at(-1)?.after;
  }

  async stop(): Promise<void> {
    clearTimeout(this.#pause);
    this.hideSecrets();
    this.tabs.recorder = undefined;
    for (const undo of this.#undo.splice(0)) undo();
    await this.tabs.person?.leave();
    await this.#tellFrames(false);
  }

  #begin(tab: Tab | undefined, deeds: Deed[]): Gesture {
    const { tabs, gestures } = this;
    this.update();
    tabs.journal = new Journal(undefined, tabs.journal);
    this.activeAt = performance.now();
    this.#latest = { tab, documents: tab?.documents ?? 0, known: [...tabs.list] };
    const url = tab?.main.url ?? "about:blank";
    const gesture = { id: gestures.length + 1, deeds, from: url, url, navigated: false, journal: tabs.journal };
    gestures.push(gesture);
    return gesture;
  }

  /** In a window of their own, a person changes tabs unseen. It shows when they do something there. */
  #noteTab(tab: Tab): void {
    const { tabs } = this;
    personAt(tabs, this.files);
    const previous = this.#latest?.tab;
    const wasLeft = previous !== tab && this.#latest?.known.includes(tab);
    const wasAsked = this.gestures.at(-1)?.deeds.some(({ action }) => action.type === "tab");
    if (tabs.active === tab && (!wasLeft || wasAsked)) return;
    this.#begin(tabs.active, [{ action: { type: "tab", op: "focus", index: tabs.list.indexOf(tab) } }]);
    tabs.active = tab;
    tabs.changed();
  }

  #watchTravel(tab: Tab): () => void {
    return watchTravel(tab.session, tab, {
      lastPressAt: () => this.activeAt,
      cameFrom: () => this.gestures.findLast(({ from }) => from !== tab.main.url)?.from,
      went: (action) => {
        if (this.#isTaking || this.isFull) return;
        if (action.type !== "tab") this.#noteTab(tab);
        this.#begin(tab, [{ action }]);
        this.#lookSoon();
      },
    });
  }

  /** A page that is on its way answers nothing until it has come, and then records by itself. */
  async #inFrames(work: (frame: Frame) => Promise<unknown>): Promise<void> {
    const loaded = this.tabs.list.filter(({ main }) => main.phase !== "fetching").flatMap(({ frames }) => frames.all);
    const calls = loaded.filter(({ phase }) => phase !== "fetching").map((frame) => inFrame(frame, work));
    await within(FRAMES_MS, Promise.allSettled(calls), ignore);
  }

  #tellFrames(isOn: boolean): Promise<void> {
    return this.#inFrames((frame) => frame.call("record", isOn, this.pointsAt ?? null));
  }

  #lookSoon(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#lookNow(), PAUSE_MS);
  }

  #lookNow(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#looking = this.#look();
  }

  /** A look that another gesture has overtaken shows too much, and is dropped. */
  async #look(settles = true): Promise<void> {
    const { tabs, files } = this;
    // Settling would open a tab where there is none.
    if (this.isClosed) return;
    const gesture = this.gestures.at(-1);
    const isLatest = (): boolean => this.gestures.at(-1) === gesture && tabs.recorder === this && !this.#isTaking;
    if (settles) await settle(new Step(tabs, { type: "look" }, { files, glimpses: true })).catch(ignore);
    if (isLatest()) await this.#tellFrames(true);
    const page = isLatest() && tabs.active ? await inspect(tabs, tabs.active).catch(ignore) : undefined;
    if (!gesture || !page || !isLatest()) return;
    gesture.after = this.redactor.deep(page);
    this.update();
  }
}

function deedOf(action: Action, intent: Intent | undefined): Deed {
  const { target: _, ...rest } = { target: undefined, ...action };
  const target = intent?.target && { ...intent.target, maySubmit: intent.maySubmit };
  const secret = action.type === "fill" && target?.inputType === "password" ? "password" : undefined;
  return { action: rest, target, secret };
}

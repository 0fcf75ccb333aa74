import type { CDPSession, Protocol } from "puppeteer";
import { z } from "zod";
import { messageOf } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import type { CdpMessage } from "../../contract/relay.ts";
import type { Chrome } from "../chrome/chrome.ts";
import { Downloads } from "../tabs/downloads.ts";
import { releaseTarget } from "../tabs/instrument.ts";
import type { FileBox, Wire } from "../types.ts";
import { isWebAddress, objectionTo } from "./policy.ts";

const SERVER_ERROR = -32_000;
const NO_SESSION = -32_001;
const BAD_FRAME = 1008;
/** The calls by which a script works a page. They wait while Legwork does. */
const ACTING = /^(Input\.|Page\.(navigate|navigateToHistoryEntry|reload|bringToFront)$|DOM\.setFileInputFiles$)/;
/** Clients answer these by themselves, which would take the choice from a run. */
const QUESTIONS = /^Page\.(javascriptDialog|fileChooserOpened)/;
const SHOWN_TARGETS = /^(browser|tab|page|iframe|worker|shared_worker|service_worker)$/;

const callSchema = z.object({
  id: z.int(),
  sessionId: z.string().optional(),
  method: z.string().regex(/^\w+\.\w+$/),
  params: z.record(z.string(), z.unknown()).default({}),
});
type Call = z.infer<typeof callSchema>;

export interface SharedTabs {
  chrome: Chrome;
  /** Set while it is Legwork's turn, and resolves at its end. */
  turnOfLegwork(): Promise<void> | undefined;
  /** With a `targetId`, that page is where Legwork's next run and the live view go on. */
  scriptActs(targetId: string | undefined): void;
}

/** Chrome's own pages and extensions have powers that a web page has not. */
const isShown = ({ type, url }: Protocol.Target.TargetInfo): boolean =>
  SHOWN_TARGETS.test(type) && (isWebAddress(url) || url.startsWith("chrome-error:"));

/** One script's connection. It gets a browser session of its own, and may use only the sessions that come of that. */
export class ScriptConnection {
  readonly #browser: Promise<CDPSession>;
  readonly #sessions = new Map<string, { session: CDPSession; targetId: string }>();
  #wantsDownloads = false;
  /** Calls pass in the order of their coming, though some take a look-up first. */
  #line: Promise<unknown>;

  constructor(
    private readonly shared: SharedTabs,
    private readonly wire: Wire,
    private readonly files: FileBox,
  ) {
    this.#browser = this.#openBrowserSession();
    this.#line = this.#browser.catch(() => wire.close());
    shared.chrome.process.gone.addEventListener("abort", this.#hangUp);
  }

  take(text: string): void {
    const call = callSchema.safeParse(parseJson(text)).data;
    if (!call) return this.wire.close(BAD_FRAME, "That is no call of the DevTools protocol.");
    const { id, sessionId } = call;
    const answer = (result: unknown): void => this.#send({ id, sessionId, result: result ?? {} });
    const refuse = (error: unknown): void => {
      const isGone = sessionId !== undefined && !this.#sessions.has(sessionId);
      const message = Object(error).originalMessage || messageOf(error);
      this.#send({ id, sessionId, error: { code: isGone ? NO_SESSION : SERVER_ERROR, message } });
    };
    this.#line = this.#line.then(async () => {
      const params = await this.#vet(call).catch(refuse);
      if (params) this.#perform({ ...call, params }).then(answer, refuse);
    });
  }

  tell(method: string, params: object): void {
    if (this.#wantsDownloads) this.#send({ method, params: { ...params } });
  }

  async close(): Promise<void> {
    const { chrome } = this.shared;
    chrome.process.gone.removeEventListener("abort", this.#hangUp);
    this.#sessions.clear();
    await chrome.send("Target.detachFromTarget", { sessionId: (await this.#browser).id() });
    // Chrome drops a page's size with the session that last set it.
    for (const tab of chrome.main.list) {
      await tab.send("Emulation.clearDeviceMetricsOverride");
      await tab.emulate();
    }
  }

  readonly #hangUp = (): void => this.wire.close();

  #send(message: CdpMessage): void {
    this.wire.send(JSON.stringify(message));
  }

  async #openBrowserSession(): Promise<CDPSession> {
    const { send, process } = this.shared.chrome;
    const { sessionId } = await send("Target.attachToBrowserTarget");
    const session = process.root.connection()?.session(sessionId);
    if (!session) throw new Error("Chrome has gone.");
    this.#listen(session, undefined);
    return session;
  }

  /** The parameters to send. It throws for a call that may not be made. */
  async #vet({ method, params }: Call): Promise<Call["params"]> {
    if (method === "Browser.close" || method.endsWith(".setDownloadBehavior")) return params;
    const objection = objectionTo(method, params);
    if (objection) throw new Error(objection);
    if (method === "Target.attachToTarget") {
      const { targetInfo } = await this.shared.chrome.send("Target.getTargetInfo", { targetId: `${params.targetId}` });
      if (!isShown(targetInfo)) throw new Error("No target with given id found");
    }
    if (method === "Target.detachFromTarget" && !this.#sessions.has(`${params.sessionId}`))
      throw new Error("No session with given id");
    if (method !== "DOM.setFileInputFiles") return params;
    const paths = z.array(z.string()).parse(params.files);
    return { ...params, files: await Promise.all(paths.map((path) => this.#uploaded(path))) };
  }

  /** A script's path is one on its own machine, so only the name counts. */
  async #uploaded(path: string): Promise<string> {
    const name = path.split(/[\\/]/).at(-1) ?? "";
    const found = await this.files.pathOf(name);
    if (!found)
      throw new Error(`The session has no file "${name}". Put it there first: PUT /sessions/{id}/files/{name}.`);
    return found;
  }

  async #perform({ sessionId, method, params }: Call): Promise<unknown> {
    const { shared } = this;
    // The session owns the browser, and its downloads go to the session's files.
    if (method === "Browser.close") return void setImmediate(this.#hangUp);
    if (method === "Browser.setDownloadBehavior") this.#wantsDownloads ||= params.eventsEnabled === true;
    if (method.endsWith(".setDownloadBehavior")) return undefined;

    const own = sessionId === undefined ? undefined : this.#sessions.get(sessionId);
    if (sessionId !== undefined && !own) throw new Error("Session with given id not found.");
    const isActing = ACTING.test(method);
    while (isActing && shared.turnOfLegwork()) await shared.turnOfLegwork();
    shared.scriptActs(isActing ? own?.targetId : undefined);
    const session = own?.session ?? (await this.#browser);
    const result: Record<string, unknown> = await Reflect.apply(session.send, session, [method, params]);
    if (method === "Target.createBrowserContext")
      await new Downloads(shared.chrome.main, `${result.browserContextId}`).capture();
    if (method !== "Target.getTargets" || !Array.isArray(result.targetInfos)) return result;
    return { targetInfos: result.targetInfos.filter(isShown) };
  }

  #listen(session: CDPSession, sessionId: string | undefined): void {
    const pass = (method: unknown, params: Record<string, unknown>): void => {
      // Puppeteer's own events pass here too, and have no domain.
      if (typeof method !== "string" || !method.includes(".")) return;
      if (this.#isPassed(session, method, params)) this.#send({ method, params, sessionId });
    };
    Reflect.apply(session.on, session, ["*", pass]);
  }

  #isPassed(parent: CDPSession, method: string, params: object): boolean {
    if (QUESTIONS.test(method)) return !this.shared.turnOfLegwork();
    if (!method.startsWith("Target.")) return true;
    const { sessionId = "", targetInfo } = params as Partial<Protocol.Target.AttachedToTargetEvent>;
    if (method === "Target.detachedFromTarget") return this.#sessions.delete(sessionId);
    const isOffered = !targetInfo || isShown(targetInfo);
    const child = method === "Target.attachedToTarget" && parent.connection()?.session(sessionId);
    if (child && targetInfo && isOffered) {
      this.#sessions.set(sessionId, { session: child, targetId: targetInfo.targetId });
      this.#listen(child, sessionId);
    } else if (child) releaseTarget(parent, child);
    else if (!isOffered) this.#leaveTarget(targetInfo.targetId);
    return isOffered;
  }

  /** No call leads a page to a file or to one of Chrome's own. Should one get there all the same, the script is cut off. */
  #leaveTarget(targetId: string): void {
    if (![...this.#sessions.values()].some((own) => own.targetId === targetId)) return;
    this.#sessions.clear();
    this.wire.close(BAD_FRAME, "A page has left the web.");
  }
}

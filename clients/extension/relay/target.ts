import type { Protocol } from "puppeteer";
import { type Browser, browser } from "wxt/browser";
import type { CdpMessage } from "../../../src/contract/relay.ts";
import { ignore } from "../ignore.ts";
import { siteOf } from "../state.ts";
import { type Params, vetCall } from "./calls.ts";
import { type Consent, mayShow } from "./consent.ts";
import { EVENTS, withoutCookies } from "./events.ts";
import { Gate, type GatedTarget } from "./gate.ts";

const MAX_ANSWERS_KEPT = 1000;

export interface TargetOwner {
  readonly consent: Consent;
  send(message: CdpMessage): void;
  /** A document of an allowed site is here now. */
  entered(site: string): void;
  /** One that is not allowed has got here without a request, as from the browser's history. */
  reachedRefused(address: string): void;
}

/**
 * A tab, or a frame of it that has a process of its own. The server hears of it only while each of its documents is of
 * an allowed site, and no other may load.
 */
export class Target implements GatedTarget {
  /** Its frame's id, once that is known. */
  id = "";
  isAnnounced = false;
  readonly gate: Gate;
  /** The addresses of its documents, by frame. */
  readonly #documents = new Map<string, string>();
  /** The requests of the page's own scripts, whose answers the page could read too. */
  readonly #readable = new Set<string>();
  readonly #streams = new Set<unknown>();

  constructor(
    readonly sessionId: string,
    readonly debuggee: Browser.debugger.DebuggerSession & { tabId: number },
    readonly parent: Target | undefined,
    private readonly owner: TargetOwner,
  ) {
    this.gate = new Gate(this, owner.consent);
  }

  /** The address of a document of its that the user does not allow. */
  get refusedAddress(): string | undefined {
    return [...this.#documents.values()].find((address) => !mayShow(this.owner.consent, address));
  }

  isPage(frameId: string): boolean {
    return !this.parent && frameId === this.id;
  }

  command<Result>(method: string, params: object = {}): Promise<Result> {
    return browser.debugger.sendCommand(this.debuggee, method, { ...params }) as Promise<Result>;
  }

  /** Sees that every document must be asked for, and that the asking passes here. The server cannot undo it. */
  guard(): Promise<unknown> {
    return Promise.all([
      this.command("Page.enable"),
      this.command("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      this.command("Network.setBypassServiceWorker", { bypass: true }),
      !this.parent && this.command("Page.setPrerenderingAllowed", { isAllowed: false }),
      this.gate.enable(),
    ]);
  }

  /** Takes note of the documents that it has already. */
  async readDocuments(): Promise<void> {
    const { frameTree } = await this.command<Protocol.Page.GetFrameTreeResponse>("Page.getFrameTree");
    const trees = [frameTree];
    for (const { frame, childFrames = [] } of trees) {
      this.#note(frame);
      trees.push(...childFrames);
    }
    this.id = frameTree.frame.id;
  }

  /** Makes a call of the server's. It leaves before this returns, so that calls keep their order. */
  async call(method: string, given: Params): Promise<unknown> {
    if (method === "Network.setBypassServiceWorker") return {};
    const params = vetCall(method, given);
    const requestId = String(params.requestId);
    if (method === "Fetch.enable") return this.gate.enable(params);
    if (method.startsWith("Fetch.")) this.gate.takeAnswer(method, requestId);
    if (method === "Network.getResponseBody" && !this.#readable.has(requestId)) throw new Error("That is not read.");
    if (method.startsWith("IO.") && !this.#streams.has(params.handle)) throw new Error("There is no such stream.");
    const result = await this.command<Params>(method, params);
    if (method === "Fetch.takeResponseBodyAsStream") this.#streams.add(result.stream);
    return method === "Page.getNavigationHistory" ? this.#withoutOtherSites(result) : result;
  }

  hear(method: string, params: Params): void {
    if (method === "Fetch.requestPaused")
      return void this.gate.judge(params as unknown as Protocol.Fetch.RequestPausedEvent).catch(ignore);
    if (method === "Fetch.authRequired") this.gate.offer(String(params.requestId));
    if (method === "Page.frameDetached") this.#documents.delete(String(params.frameId));
    if (method === "Page.frameNavigated") this.#note(params.frame as Protocol.Page.Frame);
    if (method === "Network.responseReceived" && (params.type === "Fetch" || params.type === "XHR")) {
      if (this.#readable.size >= MAX_ANSWERS_KEPT) this.#readable.clear();
      this.#readable.add(String(params.requestId));
    }
    const { refusedAddress } = this;
    if (refusedAddress && this.isAnnounced) this.owner.reachedRefused(refusedAddress);
    else if (EVENTS.has(method)) this.tell(method, params);
  }

  tell(method: string, params: Params): void {
    if (this.isAnnounced) this.owner.send({ sessionId: this.sessionId, method, params: withoutCookies(params) });
  }

  #note({ id, url, securityOrigin }: Protocol.Page.Frame): void {
    // A blank document belongs to the site that made it.
    const address = !siteOf(url) && siteOf(securityOrigin) ? securityOrigin : url;
    if (id === this.id) this.#documents.clear();
    this.#documents.set(id, address);
    const site = siteOf(address);
    if (site && this.owner.consent.allows(site)) this.owner.entered(site);
  }

  #withoutOtherSites(history: Params): Params {
    const { entries } = history as unknown as Protocol.Page.GetNavigationHistoryResponse;
    const { consent } = this.owner;
    const shown = entries.map(({ id, url, title }) => (mayShow(consent, url) ? { id, url, title } : { id, url: "" }));
    return { ...history, entries: shown };
  }
}

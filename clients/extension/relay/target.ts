import type { Protocol } from "puppeteer";
import { type Browser, browser } from "wxt/browser";
import { type CdpMessage, REFUSED_EVENT } from "../../../src/contract/relay.ts";
import { nameOfSite, siteOf } from "../state.ts";
import { type Params, vetCall } from "./calls.ts";
import { EVENTS, withoutCookies } from "./events.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

const MAX_ANSWERS_KEPT = 1000;
/** A request or its tab may have gone at any moment, which is no fault. */
export const ignore = (): void => {};

/** The user's word on sites, as it holds for one handed-over tab. */
export interface Consent {
  allows(site: string): boolean;
  /** The sites that are never allowed. */
  barred(): string[];
  /** Asks the user, unless they have decided. False if they say no, or nothing in time. */
  ask(site: string): Promise<boolean>;
  /** Tells the user of a frame that was left out. */
  mention(site: string): void;
}

export interface TargetOwner {
  readonly consent: Consent;
  send(message: CdpMessage): void;
  /** A document of an allowed site is here now. */
  entered(site: string): void;
  /** One that is not allowed has got here without a request, as from the browser's history. */
  trespassed(address: string): void;
}

export const notAllowed = (address: string): string =>
  `You have not allowed Legwork on ${nameOfSite(siteOf(address) ?? address)}. Allow it in the panel, then try again.`;

/**
 * A tab, or a frame of it that has a process of its own. The server hears of it only while each of its documents is of
 * an allowed site, and no other may load.
 */
export class Target {
  /** Its frame's id, once that is known. */
  id = "";
  isAnnounced = false;
  /** The addresses of its documents, by frame. */
  readonly #documents = new Map<string, string>();
  readonly #paused = new Map<string, Paused>();
  /** The paused requests that the server has been told of, and so may answer. */
  readonly #offered = new Set<string>();
  /** The requests of the page's own scripts, whose answers the page could read too. */
  readonly #readable = new Set<string>();
  readonly #streams = new Set<unknown>();
  #gate: Protocol.Fetch.EnableRequest | undefined;

  constructor(
    readonly sessionId: string,
    readonly debuggee: Browser.debugger.DebuggerSession & { tabId: number },
    readonly parent: Target | undefined,
    private readonly owner: TargetOwner,
  ) {}

  /** The address of a document of its that the user does not allow. */
  get trespasser(): string | undefined {
    return [...this.#documents.values()].find((address) => !this.#mayShow(address));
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
      this.setGate(),
    ]);
  }

  setGate(): Promise<unknown> {
    const barred = this.owner.consent.barred().map((site) => ({ urlPattern: `${site}/*` }));
    const patterns = [...(this.#gate?.patterns ?? []), { resourceType: "Document" }, ...barred];
    return this.command("Fetch.enable", { ...this.#gate, patterns });
  }

  /** Takes note of the documents that it has already. */
  async lookRound(): Promise<void> {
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
    if (method === "Fetch.enable") {
      this.#gate = params;
      return this.setGate();
    }
    if (method.startsWith("Fetch.")) this.#answerRequest(method, requestId);
    if (method === "Network.getResponseBody" && !this.#readable.has(requestId)) throw new Error("That is not read.");
    if (method.startsWith("IO.") && !this.#streams.has(params.handle)) throw new Error("There is no such stream.");
    const result = await this.command<Params>(method, params);
    if (method === "Fetch.takeResponseBodyAsStream") this.#streams.add(result.stream);
    return method === "Page.getNavigationHistory" ? this.#withoutOtherSites(result) : result;
  }

  hear(method: string, params: Params): void {
    if (method === "Fetch.requestPaused") return void this.#judge(params as unknown as Paused).catch(ignore);
    if (method === "Fetch.authRequired") this.#offered.add(String(params.requestId));
    if (method === "Page.frameDetached") this.#documents.delete(String(params.frameId));
    if (method === "Page.frameNavigated") this.#note(params.frame as Protocol.Page.Frame);
    if (method === "Network.responseReceived" && (params.type === "Fetch" || params.type === "XHR")) {
      if (this.#readable.size >= MAX_ANSWERS_KEPT) this.#readable.clear();
      this.#readable.add(String(params.requestId));
    }
    const { trespasser } = this;
    if (trespasser && this.isAnnounced) this.owner.trespassed(trespasser);
    else this.#pass(method, params);
  }

  /** Detaching would send all that is held, though nobody has cleared it. */
  failHeldRequests(): Promise<unknown> {
    const unsent = [...this.#paused.values()].filter((event) => event.responseStatusCode === undefined);
    return Promise.allSettled(unsent.map(({ requestId }) => this.#fail(requestId, "Aborted")));
  }

  #pass(method: string, params: Params): void {
    if (!this.isAnnounced || !EVENTS.has(method)) return;
    this.owner.send({ sessionId: this.sessionId, method, params: withoutCookies(params) });
  }

  #mayShow(address: string): boolean {
    const site = siteOf(address);
    return site ? this.owner.consent.allows(site) : /^$|^:$|^(about|data|chrome-error):|^blob:null\//.test(address);
  }

  #note({ id, url, securityOrigin }: Protocol.Page.Frame): void {
    // A blank document belongs to the site that made it.
    const address = !siteOf(url) && siteOf(securityOrigin) ? securityOrigin : url;
    if (id === this.id) this.#documents.clear();
    this.#documents.set(id, address);
    const site = siteOf(address);
    if (site && this.#mayShow(address)) this.owner.entered(site);
  }

  #withoutOtherSites(history: Params): Params {
    const { entries } = history as unknown as Protocol.Page.GetNavigationHistoryResponse;
    const shown = entries.map(({ id, url, title }) => (this.#mayShow(url) ? { id, url, title } : { id, url: "" }));
    return { ...history, entries: shown };
  }

  #answerRequest(method: string, requestId: string): void {
    if (!this.#offered.has(requestId)) throw new Error("Invalid InterceptionId.");
    const takesBody = method === "Fetch.takeResponseBodyAsStream";
    const isDocument = this.#paused.get(requestId)?.resourceType === "Document";
    if ((takesBody || method === "Fetch.fulfillRequest") && !isDocument) throw new Error("That is for pages only.");
    if (takesBody) return;
    this.#offered.delete(requestId);
    this.#paused.delete(requestId);
  }

  #fail(requestId: string, errorReason: "Aborted" | "BlockedByClient"): Promise<unknown> {
    this.#paused.delete(requestId);
    return this.command("Fetch.failRequest", { requestId, errorReason });
  }

  async #judge(event: Paused): Promise<unknown> {
    const { requestId, request, resourceType, frameId, networkId } = event;
    const { consent } = this.owner;
    const site = siteOf(request.url) ?? "";
    const isDocument = resourceType === "Document";
    const isPage = isDocument && !this.parent && frameId === this.id;
    this.#paused.set(requestId, event);
    let isAllowed = isDocument ? this.#mayShow(request.url) : !consent.barred().includes(site);
    if (!isAllowed && isPage && site) isAllowed = await consent.ask(site);
    else if (!isAllowed && isDocument && site) consent.mention(site);

    if (!isAllowed) {
      const params = { networkId, message: isPage ? notAllowed(request.url) : undefined };
      if (this.isAnnounced) this.owner.send({ sessionId: this.sessionId, method: REFUSED_EVENT, params });
      // Aborting leaves the current page in place.
      return this.#fail(requestId, isPage ? "Aborted" : "BlockedByClient");
    }
    if (this.#gate) {
      this.#offered.add(requestId);
      return this.#pass("Fetch.requestPaused", { ...event });
    }
    this.#paused.delete(requestId);
    return this.command("Fetch.continueRequest", { requestId });
  }
}

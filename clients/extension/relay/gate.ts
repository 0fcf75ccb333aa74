import type { Protocol } from "puppeteer";
import { REFUSED_EVENT } from "../../../src/contract/relay.ts";
import { siteOf } from "../state.ts";
import type { Params } from "./calls.ts";
import { type Consent, mayShow, notAllowed } from "./consent.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

export interface GatedTarget {
  command(method: string, params?: object): Promise<unknown>;
  /** Whether this frame is the tab's top one. */
  isPage(frameId: string): boolean;
  tell(method: string, params: Params): void;
}

/** Holds a target's requests against the user's word on sites. The server's own gate comes after it. */
export class Gate {
  readonly #paused = new Map<string, Paused>();
  /** The paused requests that the server has been told of, and so may answer. */
  readonly #offered = new Set<string>();
  #ofServer: Protocol.Fetch.EnableRequest | undefined;

  constructor(
    private readonly target: GatedTarget,
    private readonly consent: Consent,
  ) {}

  /** The server can add to what is stopped, and take nothing from it. */
  enable(ofServer = this.#ofServer): Promise<unknown> {
    this.#ofServer = ofServer;
    const barred = this.consent.barred().map((site) => ({ urlPattern: `${site}/*` }));
    const patterns = [...(ofServer?.patterns ?? []), { resourceType: "Document" }, ...barred];
    return this.target.command("Fetch.enable", { ...ofServer, patterns });
  }

  offer(requestId: string): void {
    this.#offered.add(requestId);
  }

  /** Throws unless the server may answer this request so. */
  takeAnswer(method: string, requestId: string): void {
    if (!this.#offered.has(requestId)) throw new Error("Invalid InterceptionId.");
    const takesBody = method === "Fetch.takeResponseBodyAsStream";
    const isDocument = this.#paused.get(requestId)?.resourceType === "Document";
    if ((takesBody || method === "Fetch.fulfillRequest") && !isDocument) throw new Error("That is for pages only.");
    if (takesBody) return;
    this.#offered.delete(requestId);
    this.#paused.delete(requestId);
  }

  /** Detaching would send all that is held, though nobody has cleared it. */
  failHeldRequests(): Promise<unknown> {
    const unsent = [...this.#paused.values()].filter((event) => event.responseStatusCode === undefined);
    return Promise.allSettled(unsent.map(({ requestId }) => this.#fail(requestId, "Aborted")));
  }

  async judge(event: Paused): Promise<unknown> {
    const { requestId, request, resourceType, frameId, networkId } = event;
    const { consent, target } = this;
    const site = siteOf(request.url) ?? "";
    const isDocument = resourceType === "Document";
    const isPage = isDocument && target.isPage(frameId);
    this.#paused.set(requestId, event);
    let isAllowed = isDocument ? mayShow(consent, request.url) : !consent.barred().includes(site);
    if (!isAllowed && isPage && site) isAllowed = await consent.ask(site);
    else if (!isAllowed && isDocument && site) consent.mention(site);

    if (!isAllowed) {
      target.tell(REFUSED_EVENT, { networkId, message: isPage ? notAllowed(request.url) : undefined });
      // Aborting leaves the current page in place.
      return this.#fail(requestId, isPage ? "Aborted" : "BlockedByClient");
    }
    if (this.#ofServer) {
      this.offer(requestId);
      return target.tell("Fetch.requestPaused", { ...event });
    }
    this.#paused.delete(requestId);
    return target.command("Fetch.continueRequest", { requestId });
  }

  #fail(requestId: string, errorReason: "Aborted" | "BlockedByClient"): Promise<unknown> {
    this.#paused.delete(requestId);
    return this.target.command("Fetch.failRequest", { requestId, errorReason });
  }
}

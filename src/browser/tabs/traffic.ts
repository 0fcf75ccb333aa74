import type { CDPSession, Protocol } from "puppeteer";
import { UNSENT_HEADER } from "../../net/forward.ts";
import { type Exchange, isRead } from "../exchanges.ts";
import type { Tab } from "./tab.ts";

/** A larger body is data, and Chrome is not asked to keep it. */
export const MAX_BODY_BYTES = 64_000;
/** An answer that is still coming after this long is a stream. */
const ANSWER_BODY_MS = 1000;
const KINDS: Record<string, Exchange["kind"]> = {
  Document: "document",
  Fetch: "script",
  XHR: "script",
  Ping: "beacon",
};

export function bodyOf({ postDataEntries }: Protocol.Network.Request): string | undefined {
  return postDataEntries?.map(({ bytes = "" }) => Buffer.from(bytes, "base64").toString()).join("");
}

const headerIn = (headers: Protocol.Network.Headers, wanted: string): string =>
  Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1] ?? "";

/** Whether Chrome may give this answer again without asking the site. */
function mayBeCached({ status, headers }: Protocol.Network.Response): boolean {
  const control = headerIn(headers, "cache-control");
  if (/no-store|no-cache|max-age=0\b/i.test(control)) return false;
  const hasLifetime = /max-age/i.test(control) || headerIn(headers, "expires") || headerIn(headers, "last-modified");
  return Boolean(hasLifetime) || status === 410;
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterIn(headers: Protocol.Network.Headers): number | undefined {
  const value = headerIn(headers, "retry-after");
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return ms >= 0 ? ms : undefined;
}

interface Open {
  exchange: Exchange;
  isOfMainFrame: boolean;
  /** Whether the answer's body is wanted: it may say no where the status does not. */
  wantsBody: boolean;
}

/** Records a tab's HTTP exchanges. `isBackground` says whether the page asked for an address on its own account. */
export function recordRequests(
  session: CDPSession,
  tab: Tab,
  isBackground: (url: string) => boolean,
): Promise<unknown> {
  const { owner } = tab;
  const open = new Map<string, Open>();

  session.on("Network.requestWillBeSent", (event) => {
    const { requestId, request, type = "Other", frameId, loaderId, redirectResponse } = event;
    const { journal } = owner;
    const kind = KINDS[type];
    const earlier = redirectResponse && open.get(requestId);
    if (earlier) Object.assign(earlier.exchange, { state: "answered", status: redirectResponse.status });
    if (!request.url.startsWith("http")) return;
    // A worker's script has no loader, and its end is told to the worker alone.
    if (loaderId && (type === "Script" || type === "Stylesheet")) journal.assets.add(requestId);
    if (!kind) return;
    // Its answer may set a cookie after the page has gone.
    if (kind === "beacon" && request.url.startsWith(`${tab.main.origin}/`)) owner.canBeReset = false;
    const body = bodyOf(request);
    // A page that has just loaded asks for much that is no part of the action.
    const isPagesOwn = kind !== "document" && (isBackground(request.url) || journal.hasNavigated);
    const exchange: Exchange = {
      method: request.method,
      url: owner.redact(request.url),
      kind,
      state: "pending",
      sentAt: Date.now(),
      isBackground: earlier ? earlier.exchange.isBackground : isPagesOwn,
      ...(body && { body: owner.redact(body) }),
    };
    const isOfMainFrame = kind === "document" && frameId === tab.id;
    if (isOfMainFrame) tab.incoming = { posted: request.method !== "GET" };
    if (earlier) earlier.exchange.redirect = exchange;
    else journal.addExchange(exchange);
    const wantsBody = earlier ? earlier.wantsBody : kind === "script" && !isRead(exchange);
    open.set(requestId, { exchange, isOfMainFrame, wantsBody });
  });

  session.on("Network.responseReceived", ({ requestId, response }) => {
    const { status, mimeType, headers } = response;
    const request = open.get(requestId);
    if (!request) return;
    if (mayBeCached(response)) owner.canBeReset = false;
    Object.assign(request.exchange, { state: "answered", status });
    if (status >= 400) request.exchange.retryAfterMs = retryAfterIn(headers);
    if (headers[UNSENT_HEADER]) request.exchange.wasNeverSent = true;
    if (request.isOfMainFrame) tab.incoming.status = status;
    request.wantsBody &&= /json|xml|^text\/(?!event-stream)/.test(mimeType);
    if (request.wantsBody) {
      const { assets } = owner.journal;
      request.exchange.state = "pending";
      if (!request.exchange.isBackground) assets.add(requestId);
      setTimeout(() => end(requestId, "answered"), ANSWER_BODY_MS).unref();
    }
    owner.changed();
  });

  function end(requestId: string, state: Exchange["state"]): void {
    const { exchange } = open.get(requestId) ?? {};
    if (exchange?.state === "pending") exchange.state = exchange.status ? "answered" : state;
    open.delete(requestId);
    owner.journal.assets.delete(requestId);
    owner.changed();
  }

  session.on("Network.loadingFinished", async ({ requestId }) => {
    const request = open.get(requestId);
    if (request?.wantsBody) {
      // Chrome has not kept a large answer, nor one whose page has gone.
      const answer = await session.send("Network.getResponseBody", { requestId }).catch(() => undefined);
      const text = answer?.base64Encoded ? Buffer.from(answer.body, "base64").toString() : answer?.body;
      if (text !== undefined) request.exchange.answer = owner.redact(text);
    }
    end(requestId, "answered");
  });

  session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
    const request = open.get(requestId);
    if (request?.isOfMainFrame && !canceled) tab.navigationFailed(request.exchange.url, errorText);
    end(requestId, tab.heldRequests.delete(requestId) ? "held" : "failed");
  });

  // Chrome says no more of a request whose document has gone.
  session.on("Page.frameNavigated", ({ frame }) => {
    if (frame.id !== tab.id) return;
    for (const [requestId, { exchange }] of open) {
      if (exchange.kind === "document" || exchange.status) continue;
      exchange.isAbandoned = true;
      if (!isRead(exchange)) owner.canBeReset = false;
      end(requestId, "failed");
    }
  });

  return session.send("Network.enable", {
    maxTotalBufferSize: 16 * MAX_BODY_BYTES,
    maxResourceBufferSize: MAX_BODY_BYTES,
    maxPostDataSize: MAX_BODY_BYTES,
  });
}

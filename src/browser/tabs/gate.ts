import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import { REFUSED_EVENT } from "../../contract/relay.ts";
import { FAILURE_HEADER, UNSENT_HEADER } from "../../net/forward.ts";
import { type Exchange, lastHopOf } from "../exchanges.ts";
import { fetchAnswer } from "../relay/downloads.ts";
import { answerChallenges, patternsFor } from "./http-logins.ts";
import { downloadsDenied, ResendRefused, refusalOf } from "./rules.ts";
import type { Tab } from "./tab.ts";
import { bodyOf } from "./traffic.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;
const SHOWN_TYPES =
  /^(text\/(html|plain|xml|css|javascript)|application\/(xhtml\+xml|xml|json)|image\/|video\/|audio\/|$)|\+(xml|json)$/;

/** Stops each navigation twice: before it leaves, and when its answer comes. */
export function installGate(session: CDPSession, tab: Tab): Promise<unknown> {
  const { owner } = tab;
  const refuse = ({ requestId, frameId }: Paused, why?: LegworkError): Promise<unknown> => {
    if (why && (frameId === tab.id || why.code === "blocked_download")) tab.refuse(why);
    // Aborting leaves the current page in place.
    return session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
  };

  const hold = (event: Paused, why?: LegworkError): Promise<unknown> => {
    if (event.networkId) tab.heldRequests.add(event.networkId);
    return refuse(event, why);
  };

  const onRequest = (event: Paused): Promise<unknown> => {
    const { requestId, request } = event;
    const { rules, redact } = owner;
    // What follows a redirect has been let through once already.
    const sent = { method: request.method, url: redact(request.url), body: redact(bodyOf(request) ?? "") };
    const objection = event.redirectedRequestId ? undefined : rules.hold?.(sent);
    if (objection === "drop") return hold(event);
    if (objection) {
      owner.journal.failure ??= objection;
      return hold(event, objection);
    }
    if (event.resourceType !== "Document") return session.send("Fetch.continueRequest", { requestId });
    if (rules.blank)
      return session.send("Fetch.fulfillRequest", {
        requestId,
        responseCode: 200,
        responseHeaders: [{ name: "content-type", value: "text/html" }],
        body: btoa('<link rel="icon" href="data:,">'),
      });
    const refusal = refusalOf(new URL(request.url), [owner.setup.allowedDomains, rules.allowedDomains]);
    if (refusal) return hold(event, refusal);
    if (rules.noPosts && request.method !== "GET" && event.frameId === tab.id)
      return hold(event, new ResendRefused(request.url));
    return session.send("Fetch.continueRequest", { requestId });
  };

  const onResponse = (event: Paused): Promise<unknown> => {
    const { requestId, request, responseStatusCode: status = 0, responseHeaders = [] } = event;
    const header = (name: string): string =>
      responseHeaders.find((one) => one.name.toLowerCase() === name)?.value ?? "";
    const pass = (): Promise<unknown> => session.send("Fetch.continueRequest", { requestId });
    const isThis = ({ url, state }: Exchange): boolean => state === "pending" && url === owner.redact(request.url);
    const exchange = owner.journal.exchanges.map(lastHopOf).findLast(isThis);
    // A script at the CDP door gets no result from us, so it is shown the proxy's own error page.
    if (header(FAILURE_HEADER) && !owner.script?.hasTurn) {
      if (exchange && header(UNSENT_HEADER)) exchange.wasNeverSent = true;
      if (event.frameId === tab.id) tab.navigationFailed(request.url, "legwork proxy");
      return refuse(event);
    }
    // An answer that becomes a download is not reported otherwise.
    if (exchange && status) Object.assign(exchange, { state: "answered", status });
    if (status < 200 || status >= 300 || status === 204) return pass();

    const type = header("content-type")
      .toLowerCase()
      .replace(/\s*;.*/, "");
    const disposition = header("content-disposition");
    const isRelayed = owner.chrome.process.source === "relayed";
    // What a link with a `download` attribute asks for is no request of the page's, and has no id there.
    const attached = /^\s*attachment/i.test(disposition) || (isRelayed && !event.networkId);
    if (!attached && (owner.rules.saving ? /html$|^$/ : SHOWN_TYPES).test(type)) return pass();
    const isPdfInFrame = type === "application/pdf" && event.frameId !== tab.id;
    if (isPdfInFrame && !attached && !owner.rules.saving) {
      tab.embeddedPdf = request.url;
      return refuse(event);
    }
    if (owner.rules.denyDownloads) return refuse(event, downloadsDenied());
    owner.journal.promised.download = performance.now();
    if (isRelayed) return fetchAnswer(session, tab, event, disposition);
    if (attached) return pass();
    const others = responseHeaders.filter(({ name }) => name.toLowerCase() !== "content-disposition");
    const saved = { name: "Content-Disposition", value: `attachment; ${disposition.replace(/^\s*inline\s*;?/i, "")}` };
    return session.send("Fetch.continueResponse", {
      requestId,
      responseCode: status,
      responsePhrase: "OK",
      responseHeaders: [...others, saved],
    });
  };

  session.on("Fetch.requestPaused", (event) => {
    const answered = event.responseStatusCode !== undefined || event.responseErrorReason !== undefined;
    // The navigation may have been cancelled meanwhile.
    (answered ? onResponse(event) : onRequest(event)).catch(() => undefined);
  });
  // The extension has a gate of its own, ahead of this one.
  Reflect.apply(session.on, session, [
    REFUSED_EVENT,
    ({ message, networkId }: Record<string, unknown>) => {
      tab.heldRequests.add(String(networkId));
      if (!message) return;
      owner.journal.failure = new LegworkError("blocked_url", String(message)).because("site_not_allowed");
    },
  ]);
  answerChallenges(session, tab);
  return stopRequests(session, tab, owner.rules.hold !== undefined);
}

function stopRequests(session: CDPSession, tab: Tab, ofScriptsToo: boolean): Promise<unknown> {
  const kinds = ofScriptsToo ? (["Document", "Fetch", "XHR", "Ping"] as const) : (["Document"] as const);
  const leaving = kinds.map((resourceType) => ({ resourceType, requestStage: "Request" as const }));
  return session.send("Fetch.enable", {
    patterns: [...leaving, { resourceType: "Document", requestStage: "Response" }, ...patternsFor(tab.owner.logins)],
    handleAuthRequests: true,
  });
}

/** Makes the requests of scripts pass the gate too, which slows them a little. */
export async function gateScripts(tab: Tab, isWanted = true): Promise<void> {
  const sessions = new Set(tab.frames.all.map(({ session }) => session));
  await Promise.allSettled([...sessions].map((session) => tab.guard(stopRequests(session, tab, isWanted), session)));
}

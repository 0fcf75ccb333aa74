import type { RequestFacts } from "../../browser/types.ts";
import type { TraceStep } from "../trace.ts";

/**
 * What became of a submit. `silent`: it sent nothing that could be seen. `unknown`: it was sent, and no answer
 * from the site came. `mixed`: a request failed that may or may not be the one that matters.
 */
export type Fate = "accepted" | "rejected" | "unknown" | "mixed" | "silent";

const TELEMETRY =
  /(?:^|[/._-])(?:analytics|beacons?|telemetry|sentry|rum|pixel|doubleclick|googletagmanager|mixpanel|hotjar|matomo|piwik|plausible|posthog|csp-report|heartbeat)(?:$|[/._-])/i;
/** Beacons are often called this, and so is real work. */
const PERHAPS_TELEMETRY = /(?:^|[/._-])(?:collect|track(?:ing)?|metrics?|stats?|logs?|events?|ping)(?:$|[/._-])/i;
const SAVING = /\/[^/]*(?:save|submit|create|update|delete|order|register|sign-?up|checkout)/i;
/** A gateway gave up: the site behind it may have done the work. */
const GATEWAY_STATUSES = new Set([502, 504]);

/** Host and path. */
export function endpointOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? parsed.host + parsed.pathname : url;
}

export function isWrite({ method, url }: RequestFacts): boolean {
  return !["GET", "HEAD", "OPTIONS"].includes(method) && !TELEMETRY.test(endpointOf(url));
}

/** What a page's scripts post as it opens is not the step's doing. */
export function hasWritten({ requests, navigated }: TraceStep["outcome"]): boolean {
  return requests.some((request) => isWrite(request) && (request.kind === "document" || !navigated));
}

export function describeRequest({ method, url, state, status, denial }: RequestFacts): string {
  const answered = `returned ${status}${denial ? ` with ${denial}` : ""}`;
  const end = { answered, failed: "got no answer", pending: "has no answer yet" }[state];
  return `${method} ${URL.parse(url)?.pathname ?? url} ${end}`;
}

const worked = ({ state, status = 0, denial }: RequestFacts): boolean =>
  state === "answered" && status < 400 && !denial;
const siteOf = (url: string): string | undefined => URL.parse(url)?.host.split(".").slice(-2).join(".");

function carries({ url, body = "" }: RequestFacts, entries: string[]): boolean {
  const sent = `${URL.parse(url)?.search} ${body}`;
  const forms = (entry: string): string[] => [
    entry,
    encodeURIComponent(entry.toWellFormed()),
    entry.replaceAll(" ", "+"),
  ];
  return entries.some((entry) => entry.length > 2 && forms(entry).some((form) => sent.includes(form)));
}

/** Narrows a step's writes to those most likely to be the submit itself. */
function likeliest(writes: RequestFacts[], from: string, entries: string[]): RequestFacts[] {
  const signs = [
    (request: RequestFacts) => request.kind === "document",
    (request: RequestFacts) => !PERHAPS_TELEMETRY.test(endpointOf(request.url)),
    (request: RequestFacts) => carries(request, entries),
    (request: RequestFacts) => SAVING.test(endpointOf(request.url)),
    (request: RequestFacts) => siteOf(request.url) === siteOf(from),
  ];
  return signs.reduce((kept, sign) => (kept.some(sign) ? kept.filter(sign) : kept), writes);
}

function fateOfReads({ outcome, from }: TraceStep, entries: string[]): { fate: Fate; request?: RequestFacts } {
  const own = outcome.requests.filter(({ url }) => siteOf(url) === siteOf(from) && !TELEMETRY.test(endpointOf(url)));
  const request = own.findLast(({ status = 0, kind }) => status >= (kind === "document" ? 400 : 500));
  if (!request) return { fate: "silent" };
  return { fate: carries(request, entries) ? "rejected" : "mixed", request };
}

/** `entries` is what was put into fields before the step. */
export function fateOf(step: TraceStep, entries: string[]): { fate: Fate; request?: RequestFacts } {
  const { requests, navigated } = step.outcome;
  // Leaving a page cancels its scripts' requests, which says nothing about how they went.
  const cancelled = (request: RequestFacts): boolean => navigated && request.kind === "script" && !request.status;
  const writes = likeliest(
    requests.filter((request) => isWrite(request) && !cancelled(request)),
    step.from,
    entries,
  );
  if (writes.length === 0) return fateOfReads(step, entries);

  const retried = (request: RequestFacts, at: number): boolean =>
    writes.slice(at + 1).some((later) => later.url === request.url && later.body === request.body && worked(later));
  const request = writes.find((each, at) => !worked(each) && !retried(each, at));
  if (!request) return { fate: "accepted", request: writes[0] };

  const mayBeBeacon = request.kind === "script" && !carries(request, entries) && step.action.type !== "fetch";
  const othersWorked = writes.some((other) => worked(other) && other.url !== request.url);
  if (mayBeBeacon && (othersWorked || PERHAPS_TELEMETRY.test(endpointOf(request.url))))
    return { fate: "mixed", request };
  const unanswered = request.state !== "answered" || GATEWAY_STATUSES.has(request.status ?? 0);
  return { fate: unanswered ? "unknown" : "rejected", request };
}

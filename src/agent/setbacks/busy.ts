import { isSameSite } from "../../base/domains.ts";
import { isRead, lastHopOf } from "../../browser/exchanges.ts";
import type { Exchange } from "../../browser/types.ts";
import type { RunContext } from "../context.ts";
import type { Trace, TraceStep } from "../trace.ts";
import { lastActingStep } from "../trace.ts";
import { endpointOf } from "../writes/payload.ts";

const TOO_MANY_REQUESTS = 429;
const BUSY = new Set([TOO_MANY_REQUESTS, 502, 503, 504]);

/** The open page's exchanges, from the step that loaded it on. */
export function exchangesOnPage({ steps }: Trace): Exchange[] {
  const arrival = steps.findLastIndex(({ outcome }) => outcome.navigated);
  return steps.slice(Math.max(0, arrival)).flatMap(({ outcome }) => outcome.exchanges);
}

function gotNoPage({ action, outcome: { result, exchanges } }: TraceStep): Exchange | undefined {
  const code = result.ok ? undefined : result.error.code;
  if (code !== "navigation_failed" && !(code === "timeout" && action.type === "goto")) return undefined;
  return exchanges.map(lastHopOf).find(({ kind, status, state }) => kind === "document" && !status && state !== "held");
}

/**
 * The exchange that shows a job's site to be busy or down. Most failed requests of scripts count
 * only once the run is stuck, since a page may do without them.
 */
export function busySign({ trace, host }: RunContext, isStuck: boolean): Exchange | undefined {
  const last = lastActingStep(trace);
  const site = trace.steps[0]?.outcome.exchanges[0]?.url ?? trace.steps[0]?.from;
  if (!host.waitsForSite || !last || !site) return undefined;
  const unanswered = host.waitsForSite === "busy or down" ? gotNoPage(last) : undefined;
  if (unanswered && isSameSite(unanswered.url, site)) return unanswered;

  const own = exchangesOnPage(trace).filter(({ url, kind }) => kind !== "beacon" && isSameSite(url, site));
  const hops = own.map(lastHopOf);
  const hasWorked = ({ status = 500 }: Exchange): boolean => status < 400;
  const areScriptsDown = !hops.some((each) => each.kind === "script" && hasWorked(each));
  return hops.findLast((hop, at) => {
    const wasMadeGood = hops
      .slice(at + 1)
      .some((each) => endpointOf(each.url) === endpointOf(hop.url) && hasWorked(each));
    if (!BUSY.has(hop.status ?? 0) || wasMadeGood) return false;
    const isRefusal = hop.status === TOO_MANY_REQUESTS || hop.wasNeverSent === true;
    if (isStuck) return !hop.isBackground || isRefusal || hop.retryAfterMs !== undefined || areScriptsDown;
    if (isRead(hop)) return hop.kind === "document" && hop.url === last.outcome.url;
    return isRefusal && !hop.isBackground;
  });
}

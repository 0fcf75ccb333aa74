import { isSameSite } from "../../base/domains.ts";
import { isRead } from "../../browser/exchanges.ts";
import type { Exchange } from "../../browser/types.ts";
import { judgeExchange } from "./fate.ts";
import { carries, endpointOf, isSameRequest } from "./payload.ts";

/** What the page and the run held when a step sent its writes. */
export interface SendContext {
  /** The address of the page. */
  from: string;
  /** What had been entered on that page. */
  entered: string[];
  /** The run's vars, which may name the record. */
  vars: string[];
}

const isAccepted = (exchange: Exchange): boolean => judgeExchange(exchange).fate === "accepted";
const countIn = (exchange: Exchange, values: string[]): number =>
  values.filter((each) => carries(exchange, each)).length;

/** Narrows a step's writes by one sign after another, to those most likely to be its own work. */
function likeliest(writes: Exchange[], { from, entered, vars }: SendContext): Exchange[] {
  const signs = [
    (each: Exchange) => Number(!isRead(each)),
    (each: Exchange) => Number(each.kind === "document"),
    (each: Exchange) => Number(countIn(each, entered) > 0),
    (each: Exchange) => Number(isSameSite(each.url, from)),
    (each: Exchange) => Number(each.kind !== "beacon" && !each.isBackground),
    (each: Exchange) => countIn(each, entered),
    (each: Exchange) => Number(countIn(each, vars) > 0),
  ];
  return signs.reduce((kept, sign) => {
    const best = Math.max(...kept.map(sign));
    return kept.filter((each) => sign(each) === best);
  }, writes);
}

/**
 * Of the writes of one step, the one by which the step is judged: an unrelated query neither passes nor fails it.
 * `rival` is one that failed and is just as likely to be the work.
 */
export function carrierOf(writes: Exchange[], context: SendContext): { carrier?: Exchange; rival?: Exchange } {
  const { entered, from } = context;
  const wasTriedAgain = (exchange: Exchange, at: number): boolean =>
    !isAccepted(exchange) && writes.slice(at + 1).some((later) => isSameRequest(exchange, later, entered));
  const standing = writes.filter((exchange, at) => !wasTriedAgain(exchange, at));
  const accepted = standing.filter(isAccepted);

  // A form may go out in parts. Each value must have arrived by one of them.
  const lost = entered.filter((value) => !accepted.some((each) => carries(each, value)));
  const isOwn = (each: Exchange): boolean =>
    accepted.every(({ url }) => isSameSite(url, each.url)) || isSameSite(each.url, from);
  const failedPart = standing.find((each) => !isAccepted(each) && isOwn(each) && countIn(each, lost) > 0);
  if (failedPart) return { carrier: failedPart };

  const candidates = likeliest(standing, context);
  const worked = candidates.find(isAccepted);
  const failed = candidates.find((each) => !isAccepted(each));
  if (!worked || !failed) return { carrier: worked ?? failed };
  const isSameEndpoint = endpointOf(worked.url) === endpointOf(failed.url);
  const cameFirst = failed === candidates[0];
  // At one endpoint the work goes first, and a query for its result follows.
  const isTheWork = isSameEndpoint ? cameFirst : countIn(failed, entered) > 0;
  return isTheWork ? { carrier: failed } : { carrier: worked, rival: failed };
}

import { isSameSite } from "../../base/domains.ts";
import { isRead } from "../../browser/exchanges.ts";
import type { Exchange } from "../../browser/types.ts";
import { enteredBy, type RecordedWrite, type Trace, type TraceStep } from "../trace.ts";
import { carries, isGraphQlQuery } from "./payload.ts";

/** The step that caused what was sent during step `at`: the last one that did more than look. */
const causeOf = (steps: TraceStep[], at: number): number =>
  steps.findLastIndex((step, index) => index <= at && !step.traits.onlyLooks);

function mayChangeSite(exchange: Exchange, cause: TraceStep, entered: string[]): boolean {
  if (isRead(exchange) || isGraphQlQuery(exchange)) return false;
  // A request that carries entered values is a write, even if it looks like background work.
  if (entered.some((value) => carries(exchange, value))) return true;
  const isStrangersBeacon = exchange.kind === "beacon" && !isSameSite(exchange.url, cause.from);
  return !exchange.isBackground && !isStrangersBeacon && !cause.traits.leaves;
}

/** The GET that may have done a step's work: old sites write by plain links and GET forms. */
function workByGet(step: TraceStep, exchanges: Exchange[], entered: string[]): Exchange | undefined {
  const { maySend, from, outcome } = step;
  if (!maySend || outcome.target?.isSearch || outcome.files.length > 0) return undefined;
  const own = exchanges.filter((each) => isRead(each) && !each.isBackground && isSameSite(each.url, from));
  return (
    own.find((each) => entered.some((value) => carries(each, value))) ??
    own.find(({ kind }) => kind === "document") ??
    own[0]
  );
}

/**
 * The run's writes: each exchange that a step caused and that may have changed the site. This is the one place that
 * adds to them. It takes in what has been sent since it was last called, since a step's exchanges can come late.
 */
export function writesOf(trace: Trace): RecordedWrite[] {
  const { steps, writes } = trace;
  for (let at = trace.stepsRecorded; at < steps.length; at++) {
    const causeAt = causeOf(steps, at);
    const cause = steps[causeAt];
    if (!cause) continue;
    const entered = enteredBy(steps.slice(0, causeAt + 1));
    const isNew = (exchange: Exchange): boolean => !writes.some((write) => write.exchange === exchange);
    const sent = steps[at]?.outcome.exchanges.filter((each) => each.state !== "held" && isNew(each)) ?? [];
    const found = sent.filter((exchange) => mayChangeSite(exchange, cause, entered));
    const hasWritten = found.length > 0 || writes.some((write) => write.at === causeAt);
    const byGet = hasWritten ? undefined : workByGet(cause, sent, entered);
    writes.push(...(byGet ? [byGet] : found).map((exchange) => ({ at: causeAt, exchange })));
  }
  trace.stepsRecorded = Math.max(0, steps.length - 1);
  return writes;
}

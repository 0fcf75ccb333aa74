import { sleep } from "../base/deadline.ts";
import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { explain } from "./attempt.ts";
import type { Endpoint } from "./endpoint.ts";
import { ProviderError, type ProviderErrorKind } from "./providers/provider-error.ts";

export const BACKOFF_MS = [2000, 4000, 8000, 20_000];
const RETRIES: Partial<Record<ProviderErrorKind, number>> = { busy: 4, rate_limited: 4, unreachable: 2 };
const JITTER = 0.2;
/** A service that asks for a longer wait has, for this call, failed. */
const MAX_HINT_MS = 90_000;
const DEMOTED_FOR_MS = 60_000;

export interface Candidate<Result> {
  endpoint: Endpoint;
  call(): Promise<Result>;
  /** Takes over if this model is overloaded, or its own quota is used up. */
  standIn?(): Candidate<Result>;
}

interface Entry<Result> extends Candidate<Result> {
  rank: number;
  failures: number;
  retryAt: number;
}

/** Calls the candidates, best first, until one answers. Throws `model_failed` with what each said last. */
export async function firstAnswer<Result>(
  candidates: Candidate<Result>[],
  { signal, log, backoffMs }: { signal: AbortSignal; log: Log; backoffMs: number[] },
): Promise<Result> {
  const enter = (candidate: Candidate<Result>, rank: number): Entry<Result> => ({
    ...candidate,
    rank,
    failures: 0,
    retryAt: 0,
  });
  const entries = new Set(candidates.map(enter));
  const messages = new Map<Endpoint, string>();
  const kinds = new Set<ProviderErrorKind>();
  // A better candidate is worth waiting out the first backoff for, but not the second.
  const waitPerRankMs = (backoffMs[0] ?? 0) * 1.5;
  const waitOf = ({ retryAt, endpoint }: Entry<Result>): number =>
    Math.max(0, Math.max(retryAt, endpoint.notBefore) - Date.now());
  const costOf = (entry: Entry<Result>): number => waitOf(entry) + entry.rank * waitPerRankMs;

  function bringStandIn(entry: Entry<Result>): void {
    if (entry.standIn) entries.add(enter(entry.standIn(), candidates.length));
    entry.standIn = undefined;
  }

  function next(): Entry<Result> | undefined {
    const chosen = [...entries].filter(({ endpoint }) => !endpoint.provider.isLastResort);
    return (chosen.length > 0 ? chosen : [...entries]).sort((a, b) => costOf(a) - costOf(b))[0];
  }

  function postponeOrDrop(entry: Entry<Result>, { kind, hints: { retryAfterMs } }: ProviderError): void {
    const isLongWait = (retryAfterMs ?? 0) > MAX_HINT_MS;
    if (isLongWait || kind === "exhausted" || kind === "busy") bringStandIn(entry);
    if (isLongWait || entry.failures >= (RETRIES[kind] ?? 0)) return void entries.delete(entry);
    const backoff = (backoffMs[entry.failures++] ?? 0) * (1 + JITTER * (2 * Math.random() - 1));
    if (retryAfterMs === undefined) entry.retryAt = Date.now() + backoff;
    else entry.endpoint.notBefore = Date.now() + retryAfterMs;
  }

  for (;;) {
    const entry = next();
    if (!entry) {
      const isOnlyTooLong = kinds.size === 1 && kinds.has("task_too_long");
      throw new LegworkError(isOnlyTooLong ? "too_large" : "model_failed", [...messages.values()].join(" "));
    }
    const { endpoint } = entry;
    if (waitOf(entry) > 0) await sleep(waitOf(entry), signal);
    signal.throwIfAborted();
    try {
      const result = await entry.call();
      for (const failed of messages.keys()) failed.demotedUntil = Date.now() + DEMOTED_FOR_MS;
      endpoint.demotedUntil = 0;
      return result;
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      const message = `${endpoint.provider.name} (${endpoint.model}): ${explain(error, endpoint.provider.settings)}`;
      messages.set(endpoint, message);
      kinds.add(error.kind);
      log.warn(message);
      postponeOrDrop(entry, error);
    }
  }
}

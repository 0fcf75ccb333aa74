import { LegworkError } from "../../base/errors.ts";
import { DAY_MS } from "../../base/units.ts";
import type { Context } from "../context.ts";
import { isOperator } from "./access.ts";
import type { Principal } from "./principal.ts";

const MINUTE_MS = 60_000;

/** Each check throws `too_busy`, with `details.retryAfterMs` where that is known. */
export interface Quotas {
  countRequest(principal: Principal): void;
  checkSessions(principal: Principal): Promise<void>;
  checkQueue(principal: Principal): Promise<void>;
  checkTokens(principal: Principal): Promise<void>;
  /** Model tokens that the tenant may still use today; undefined if there is no limit. */
  tokensLeft(principal: Principal): Promise<number | undefined>;
}

export function createQuotas({ settings, store }: Context): Quotas {
  /** A bucket for each tenant that holds a minute's requests and refills evenly. */
  const buckets = new Map<string, { left: number; at: number }>();

  async function tokensLeft(principal: Principal): Promise<number | undefined> {
    if (isOperator(principal) || !settings.TENANT_TOKENS_PER_DAY) return undefined;
    const today = await store.usage.daysSince(principal.tenantId, Date.now());
    const used = today.reduce((sum, row) => sum + row.inputTokens + row.outputTokens, 0);
    return Math.max(0, settings.TENANT_TOKENS_PER_DAY - used);
  }

  return {
    countRequest(principal) {
      const rate = isOperator(principal) ? settings.OPERATOR_REQUESTS_PER_MINUTE : settings.TENANT_REQUESTS_PER_MINUTE;
      if (!rate) return;
      const now = performance.now();
      const bucket = buckets.get(principal.tenantId) ?? { left: rate, at: now };
      const left = Math.min(rate, bucket.left + ((now - bucket.at) * rate) / MINUTE_MS);
      if (left < 1) {
        const retryAfterMs = Math.ceil(((1 - left) * MINUTE_MS) / rate);
        throw new LegworkError("too_busy", `This key may make ${rate} requests a minute. Slow down.`, { retryAfterMs });
      }
      buckets.set(principal.tenantId, { left: left - 1, at: now });
    },
    async checkSessions(principal) {
      const most = settings.TENANT_MAX_SESSIONS;
      if (isOperator(principal) || (await store.sessions.count(principal.tenantId)) < most) return;
      throw new LegworkError("too_busy", `This key may have ${most} sessions at once. Delete one first.`);
    },
    async checkQueue({ tenantId }) {
      const most = settings.MAX_QUEUED_RUNS;
      if ((await store.runs.countQueued(tenantId)) < most) return;
      throw new LegworkError("too_busy", `This key has ${most} runs queued. Try again later, or send many as one job.`);
    },
    async checkTokens(principal) {
      if ((await tokensLeft(principal)) !== 0) return;
      const message = `This key has used its ${settings.TENANT_TOKENS_PER_DAY} model tokens for today (UTC).`;
      throw new LegworkError("too_busy", `${message} Try tomorrow.`, { retryAfterMs: DAY_MS - (Date.now() % DAY_MS) });
    },
    tokensLeft,
  };
}

import { createBuckets } from "../../base/buckets.ts";
import { LegworkError } from "../../base/errors.ts";
import { DAY_MS } from "../../base/units.ts";
import type { Context } from "../context.ts";
import { isOperator } from "./access.ts";
import type { Principal } from "./principal.ts";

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
  const takeRequest = createBuckets();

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
      const retryAfterMs = takeRequest(principal.tenantId, rate);
      if (retryAfterMs === 0) return;
      throw new LegworkError("too_busy", `This key may make ${rate} requests a minute. Slow down.`, { retryAfterMs });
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

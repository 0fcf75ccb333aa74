import { costOf } from "../../base/prices.ts";
import { DAY_MS } from "../../base/units.ts";
import type { Page, PageQuery } from "../../contract/lists.ts";
import type { UsageOfKey, UsageReport } from "../../contract/tenants.ts";
import { OPERATOR } from "../../store/tenants.ts";
import type { Context } from "../context.ts";
import { describeKey } from "./tenants.ts";

/** Sums of prices would otherwise end in a float's noise. */
const rounded = (money: number): number => Number(money.toFixed(9));

const sumOf = <Row>(rows: Row[], part: (row: Row) => number): number => rows.reduce((sum, row) => sum + part(row), 0);

/** A tenant's runs and model calls on the last `days` days, today included, at today's prices. */
export async function reportUsage({ store, settings }: Context, tenantId: string, days: number): Promise<UsageReport> {
  const since = Date.now() - (days - 1) * DAY_MS;
  const runs = await store.usage.runsSince(tenantId, since);
  const rows = await store.usage.daysSince(tenantId, since);
  const hasPrices = settings.MODEL_PRICES.size > 0;
  const data = rows.map(({ tenantId: _, ...day }) => {
    const cost = costOf(settings.MODEL_PRICES, day);
    return { ...day, ...(hasPrices && { cost: cost === undefined ? null : rounded(cost) }) };
  });
  const money = {
    cost: rounded(sumOf(data, (day) => day.cost ?? 0)),
    unpricedCalls: sumOf(data, (day) => (day.cost === null ? day.modelCalls : 0)),
  };
  const total = {
    modelCalls: sumOf(data, (day) => day.modelCalls),
    inputTokens: sumOf(data, (day) => day.inputTokens),
    outputTokens: sumOf(data, (day) => day.outputTokens),
    ...(hasPrices && money),
  };
  return { total, runs: sumOf(runs, (day) => day.runs), runMs: sumOf(runs, (day) => day.runMs), data };
}

/** Each key's totals, the revoked ones' too. The operator's own come first. */
export async function reportUsageByKey(
  context: Context,
  query: PageQuery & { days: number },
): Promise<Page<UsageOfKey>> {
  const { tenants } = context.store;
  const page = await tenants.list({ ...query, withRevoked: true });
  const operator = query.cursor ? undefined : await tenants.get(OPERATOR);
  const data: UsageOfKey[] = [];
  for (const row of operator ? [operator, ...page.data] : page.data) {
    const { total, runs, runMs } = await reportUsage(context, row.id, query.days);
    data.push({ ...describeKey(row), usage: { ...total, runs, runMs } });
  }
  return { ...page, data };
}

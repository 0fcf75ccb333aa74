import { DAY_MS } from "../../base/units.ts";
import type { UsageReport } from "../../contract/tenants.ts";
import type { Context } from "../context.ts";

/** A tenant's model calls on the last `days` days, today included. */
export async function reportUsage({ store }: Context, tenantId: string, days: number): Promise<UsageReport> {
  const rows = await store.usage.daysSince(tenantId, Date.now() - (days - 1) * DAY_MS);
  const sumOf = (field: keyof UsageReport["total"]): number => rows.reduce((sum, row) => sum + row[field], 0);
  return {
    total: { modelCalls: sumOf("modelCalls"), inputTokens: sumOf("inputTokens"), outputTokens: sumOf("outputTokens") },
    data: rows.map(({ tenantId: _, ...day }) => day),
  };
}

import { and, desc, eq, gt, gte, sql } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { numberIn, pageOf } from "./paging.ts";
import { dailyRuns, dailyUsage, modelCalls } from "./tables/usage.ts";

export type ModelCallRow = typeof modelCalls.$inferSelect;

export interface UsageStore {
  record(tenantId: string, call: Omit<ModelCallRow, "id">): Write[];
  callsOf(runId: string, query: PageQuery): Promise<Page<ModelCallRow>>;
  /** From the UTC day of `time` on, newest first. */
  daysSince(tenantId: string, time: number): Promise<(typeof dailyUsage.$inferSelect)[]>;
  runsSince(tenantId: string, time: number): Promise<(typeof dailyRuns.$inferSelect)[]>;
}

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function createUsageStore(db: Database): UsageStore {
  return {
    record(tenantId, call) {
      const { provider, model, inputTokens, outputTokens } = call;
      const addToDay = db
        .insert(dailyUsage)
        .values({ tenantId, day: dayOf(call.createdAt), provider, model, modelCalls: 1, inputTokens, outputTokens })
        .onConflictDoUpdate({
          target: [dailyUsage.tenantId, dailyUsage.day, dailyUsage.provider, dailyUsage.model],
          set: {
            modelCalls: sql`${dailyUsage.modelCalls} + 1`,
            inputTokens: sql`${dailyUsage.inputTokens} + ${inputTokens}`,
            outputTokens: sql`${dailyUsage.outputTokens} + ${outputTokens}`,
          },
        });
      return [db.insert(modelCalls).values(call), addToDay];
    },
    async callsOf(runId, query) {
      const wanted = and(eq(modelCalls.runId, runId), gt(modelCalls.id, numberIn(query)));
      const rows = await db
        .select()
        .from(modelCalls)
        .where(wanted)
        .orderBy(modelCalls.id)
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    runsSince: (tenantId, time) =>
      db
        .select()
        .from(dailyRuns)
        .where(and(eq(dailyRuns.tenantId, tenantId), gte(dailyRuns.day, dayOf(time)))),
    daysSince: (tenantId, time) =>
      db
        .select()
        .from(dailyUsage)
        .where(and(eq(dailyUsage.tenantId, tenantId), gte(dailyUsage.day, dayOf(time))))
        .orderBy(desc(dailyUsage.day)),
  };
}

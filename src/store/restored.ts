import type { SQL } from "drizzle-orm";
import { and, eq, isNotNull, isNull, ne } from "drizzle-orm";
import type { PausedWork } from "../contract/operations.ts";
import type { Database } from "./database.ts";
import { writeAll } from "./database.ts";
import { jobs } from "./tables/jobs.ts";
import { runs } from "./tables/runs.ts";
import { schedules } from "./tables/schedules.ts";

/** Pauses all that a copy of the database would go on with, since the original may have done it by now. */
export function pauseUnfinished(db: Database): Promise<void> {
  const isOpen = and(isNull(runs.endedAt), isNull(runs.jobId));
  return writeAll(db, [
    db
      .update(runs)
      .set({ status: "paused" })
      .where(and(isOpen, eq(runs.status, "queued"))),
    // It will end as interrupted, and nobody knows what it sent after the copy was made.
    db
      .update(runs)
      .set({ committed: true })
      .where(and(isOpen, isNotNull(runs.startedAt))),
    db
      .update(jobs)
      .set({ status: "paused", restored: true })
      .where(and(isNull(jobs.endedAt), ne(jobs.status, "paused"))),
    db.update(schedules).set({ paused: true, restored: true, nextAt: null }).where(eq(schedules.paused, false)),
  ]);
}

/** What a restore has paused and nobody has resumed or stopped. */
export async function pausedByRestore(db: Database): Promise<PausedWork[]> {
  async function find(
    kind: PausedWork["kind"],
    table: typeof runs | typeof jobs | typeof schedules,
    wanted?: SQL,
  ): Promise<PausedWork[]> {
    const rows = await db.select({ id: table.id, keyId: table.tenantId }).from(table).where(wanted);
    return rows.map((row) => ({ ...row, kind })).sort((a, b) => (a.id < b.id ? -1 : 1));
  }
  return [
    ...(await find("job", jobs, and(isNull(jobs.endedAt), eq(jobs.restored, true)))),
    ...(await find("run", runs, and(isNull(runs.endedAt), eq(runs.status, "paused")))),
    ...(await find("schedule", schedules, eq(schedules.restored, true))),
  ];
}

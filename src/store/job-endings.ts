import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Database, Write } from "./database.ts";
import type { RunRow } from "./runs.ts";
import { jobItems, jobs } from "./tables/jobs.ts";
import { events, runs } from "./tables/runs.ts";

/** What lets an item run again if nothing was committed: one of its `retries` or `restarts`, or no cost at all. */
export type Again = "retries" | "restarts" | "free" | "never";

/**
 * The writes that pass a run's end on to its item and job, to be committed with that end. They decide in SQL, on
 * what is stored at that moment, because another machine may have committed the run or numbered an event since.
 */
export function itemEndWrites(db: Database, jobId: string, run: RunRow, again: Again): Write[] {
  const wasCommitted = sql`(SELECT committed FROM ${runs} WHERE id = ${run.id})`;
  const hasTryLeft =
    again === "retries" || again === "restarts" ? sql`${jobItems[again]} > 0` : sql`${again === "free"}`;
  const isToBeConfirmed = sql`(${again === "restarts"} AND ${jobItems.confirms} > 0 AND (${wasCommitted} OR ${jobItems.onlyConfirms}))`;
  const startsOver = sql`(${hasTryLeft} AND NOT ${wasCommitted} AND NOT ${jobItems.onlyConfirms})`;
  const goesAgain = sql`(${startsOver} OR ${isToBeConfirmed})`;
  const isItem = and(eq(jobItems.jobId, jobId), eq(jobItems.status, "running"), eq(jobItems.runId, run.id));
  const ending = sql`FROM ${jobItems} WHERE ${isItem} AND NOT ${goesAgain}`;

  // A crash after the submit says nothing about whether the task works.
  const countsAsFailure = again === "restarts" ? sql`NOT ${wasCommitted}` : sql`${run.status === "failed"}`;
  const failuresInRow = sql`${jobs.failuresInRow} + (SELECT count(*) ${ending} AND ${countsAsFailure})`;
  const addUp = db.update(jobs).set({
    failuresInRow: run.status === "succeeded" ? 0 : failuresInRow,
    modelCalls: sql`${jobs.modelCalls} + ${run.modelCalls}`,
    inputTokens: sql`${jobs.inputTokens} + ${run.inputTokens}`,
    outputTokens: sql`${jobs.outputTokens} + ${run.outputTokens}`,
  });

  const after = (status: string): SQL =>
    sql`${status}, CAST(${sql.identifier(status)} + ${run.status === status} AS INTEGER)`;
  const counts = sql`json((
    SELECT json_object('total', total, 'queued', queued, 'running', running - 1,
      ${sql.join(["succeeded", "failed", "stopped"].map(after), sql`, `)})
    FROM ${jobs} WHERE id = ${jobId}))`;
  const announce = db.insert(events).select(sql`
    SELECT ${jobId}, (SELECT max(id) + 1 FROM ${events} WHERE stream_id = ${jobId}), 'item.finished', json_object(
      'index', position, 'runId', run_id, 'status', ${run.status},
      'committed', json(iif(committed OR ${wasCommitted}, 'true', 'false')),
      'error', json(${JSON.stringify(run.error)}), 'counts', ${counts})
    ${ending}`);

  const settle = db.update(jobItems).set({
    status: sql`iif(${goesAgain}, 'queued', ${run.status})`,
    committed: sql`${jobItems.committed} OR ${wasCommitted}`,
    onlyConfirms: isToBeConfirmed,
    confirms: sql`${jobItems.confirms} - ${isToBeConfirmed}`,
    ...((again === "retries" || again === "restarts") && { [again]: sql`${jobItems[again]} - 1` }),
  });
  return [addUp.where(eq(jobs.id, jobId)), announce, settle.where(isItem)];
}

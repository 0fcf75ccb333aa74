import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Confirm } from "../contract/recipes.ts";
import type { Database, Write } from "./database.ts";
import type { RunRow } from "./runs.ts";
import { jobItems, jobs } from "./tables/jobs.ts";
import { events, runs } from "./tables/runs.ts";

/** With no `Retry-After`, a job waits half as long as the trouble has lasted, within these bounds. */
const WAIT_MS = { least: 2000, afterLostWrite: 15_000, most: 30_000 };
/** After this long the fault may be one row's own, so that row lets the others go first. */
const ROWS_TURN_MS = 120_000;

/** What a run's end means for its item. */
export interface ItemEnd {
  /** What lets it start over if nothing was stored: one of its `retries` or `restarts`, or no cost at all. */
  again: "retries" | "restarts" | "free" | "never";
  /** The run was cut off, and had not failed by itself. */
  wasCutOff?: boolean;
  /** The site provably took nothing of what the run sent. */
  refused?: boolean;
  /** Where the record can be read back, if the job has no `confirm`. */
  readBack?: Confirm;
  /** The site is busy or down. */
  busy?: { retryAfterMs?: number };
  /** The run did the job's sign-in, and nothing for the item. */
  wasSignIn?: boolean;
}

function waitFor(
  { busy }: ItemEnd,
  run: RunRow,
  mayBeStored: SQL,
): Partial<Record<keyof typeof jobs.$inferSelect, SQL>> {
  const now = Date.now();
  const { troubledSince, nextStartAt } = jobs;
  // A run that began before the trouble did says nothing of its end.
  if (!busy) return { troubledSince: sql`iif(${troubledSince} > ${run.startedAt ?? 0}, ${troubledSince}, NULL)` };
  const since = sql`coalesce(${troubledSince}, ${now})`;
  const least = sql`iif(${mayBeStored}, ${WAIT_MS.afterLostWrite}, ${WAIT_MS.least})`;
  const backOff = sql`min(${WAIT_MS.most}, max(${least}, (${now} - ${since}) / 2))`;
  const wait = busy.retryAfterMs ? sql`${busy.retryAfterMs}` : backOff;
  return { troubledSince: since, nextStartAt: sql`max(${nextStartAt}, CAST(${now} + ${wait} AS INTEGER))` };
}

/**
 * The writes that pass a run's end on to its item and job, to be committed with that end. They decide in SQL, on
 * what is stored at that moment, because another machine may have committed the run or numbered an event since.
 */
export function itemEndWrites(db: Database, jobId: string, run: RunRow, end: ItemEnd): Write[] {
  const { again, wasCutOff = false, refused = false, wasSignIn = false } = end;
  const wasCommitted = sql`(SELECT committed FROM ${runs} WHERE id = ${run.id})`;
  const mayBeStored = sql`(${wasCommitted} AND NOT ${refused && wasCutOff})`;
  const isCounted = again === "retries" || again === "restarts";
  const hasTryLeft = isCounted ? sql`${jobItems[again]} > 0` : sql`${again === "free"}`;
  const readBack = sql`coalesce(${end.readBack ? JSON.stringify(end.readBack) : null}, ${jobItems.readBack})`;
  const canConfirm = sql`(${jobItems.confirms} > 0 OR (${readBack} IS NOT NULL AND ${hasTryLeft}))`;
  const isToBeConfirmed = sql`(${wasCutOff} AND ${canConfirm} AND (${mayBeStored} OR ${jobItems.onlyConfirms}))`;
  const startsOver = sql`(${hasTryLeft} AND NOT ${mayBeStored} AND NOT ${jobItems.onlyConfirms})`;
  const goesAgain = sql`(${wasSignIn} OR ${startsOver} OR ${isToBeConfirmed})`;
  const isCommitted = sql`(${jobItems.committed} OR (${wasCommitted} AND NOT ${startsOver}))`;
  const isItem = and(eq(jobItems.jobId, jobId), eq(jobItems.status, "running"), eq(jobItems.runId, run.id));
  const ending = sql`FROM ${jobItems} WHERE ${isItem} AND NOT ${goesAgain}`;
  const troubledSince = sql`(SELECT troubled_since FROM ${jobs} WHERE id = ${jobId})`;

  // A crash after the submit says nothing about whether the task works. Nor does an outage that began during the run.
  const triedInTrouble = sql`${end.busy !== undefined} AND ${troubledSince} <= ${run.startedAt ?? 0}`;
  const countsAsFailure = wasCutOff ? sql`(NOT ${mayBeStored} OR ${triedInTrouble})` : sql`${run.status === "failed"}`;
  const failuresInRow = sql`${jobs.failuresInRow} + (SELECT count(*) ${ending} AND ${countsAsFailure})`;
  const addUp = db.update(jobs).set({
    failuresInRow: run.status === "succeeded" && !wasSignIn ? 0 : failuresInRow,
    modelCalls: sql`${jobs.modelCalls} + ${run.modelCalls}`,
    inputTokens: sql`${jobs.inputTokens} + ${run.inputTokens}`,
    outputTokens: sql`${jobs.outputTokens} + ${run.outputTokens}`,
    ...waitFor(end, run, mayBeStored),
  });

  const after = (status: string): SQL =>
    sql`${status}, CAST(${sql.identifier(status)} + ${run.status === status} AS INTEGER)`;
  const counts = sql`json((
    SELECT json_object('total', total, 'queued', queued, 'running', running - 1,
      ${sql.join(["succeeded", "failed", "stopped"].map(after), sql`, `)})
    FROM ${jobs} WHERE id = ${jobId}))`;
  const announce = db.insert(events).select(sql`
    SELECT ${jobId}, (SELECT max(id) + 1 FROM ${events} WHERE stream_id = ${jobId}), 'item.finished', json_object(
      'index', position, 'row', file_row, 'runId', run_id, 'status', ${run.status},
      'committed', json(iif(${isCommitted}, 'true', 'false')),
      'error', json(${JSON.stringify(run.error)}), 'counts', ${counts})
    ${ending}`);

  const hadStoredNothing = sql`(${jobItems.refused} OR NOT ${jobItems.committed})`;
  const hasHadItsTurn = sql`coalesce(${troubledSince} < ${Date.now() - ROWS_TURN_MS}, 0)`;
  const settle = db.update(jobItems).set({
    status: sql`iif(${goesAgain}, 'queued', ${run.status})`,
    committed: isCommitted,
    refused: sql`${isCommitted} AND ${hadStoredNothing} AND (${refused} OR NOT ${wasCommitted})`,
    readBack,
    turn: sql`${jobItems.turn} + ${hasHadItsTurn}`,
    ...(wasSignIn && { runId: null }),
    ...(!wasSignIn && { onlyConfirms: isToBeConfirmed }),
    ...(isCounted && {
      confirms: sql`${jobItems.confirms} - ${isToBeConfirmed}`,
      [again]: sql`${jobItems[again]} - 1`,
    }),
  });
  return [addUp.where(eq(jobs.id, jobId)), announce, settle.where(isItem)];
}

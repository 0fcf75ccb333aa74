import { setbackOf } from "../agent/setbacks/setback.ts";
import { LegworkError } from "../base/errors.ts";
import type { Failure } from "../contract/errors.ts";
import type { JobEventData } from "../contract/jobs.ts";
import { isEndedCommand } from "../runs/cluster/machines.ts";
import type { Context } from "../runs/context.ts";
import { EventWriter } from "../runs/events/event-writer.ts";
import { type Executor, interruption } from "../runs/execution/executor.ts";
import { inBackground } from "../runs/failures.ts";
import type { Webhooks } from "../runs/webhooks.ts";
import type { Write } from "../store/database.ts";
import { isDuplicate } from "../store/failures.ts";
import { itemEndWrites } from "../store/item-results.ts";
import { createItemStore, type ItemStore } from "../store/job-items.ts";
import { createJobStore, type JobRow, type JobStore } from "../store/jobs.ts";
import type { RunRow } from "../store/runs.ts";
import { itemEndOf } from "./item-end.ts";
import { allowanceOf, describeJob } from "./record.ts";
import type { Retry } from "./retry.ts";

/** Moves jobs from state to state. Any machine may call any method at any time, even twice. */
export interface JobStates {
  jobs: JobStore;
  items: ItemStore;
  /** The runs on this machine that sign in for their job. */
  signInRuns: Set<string>;
  begin(id: string): Promise<void>;
  /** Lets no more items start, or lets them start again. Those under way go on. */
  setPaused(id: string, isPaused: boolean): Promise<JobRow | undefined>;
  noteIgnored(job: JobRow, names: string[]): void;
  /** Lets no more items start. With a failure the job will end `failed`, otherwise `stopped`. */
  halt(id: string, failure?: Failure): Promise<void>;
  /** Ends the job if no item is running or will. Returns it as it now is. */
  conclude(id: string): Promise<JobRow | undefined>;
  /** Queues an ended job's items that did not succeed. `machine` is the one that alone may run them. */
  reopen(id: string, retry: Retry, machine: string | null): Promise<JobRow | undefined>;
  /** Takes a person's word on whether an item of an ended job arrived. */
  mark(id: string, index: number, arrived: boolean): Promise<JobRow | undefined>;
  /** Takes back the running items of dead machines, and of `idle`, a machine known to run none. */
  reclaim(id: string, idle?: string): Promise<void>;
  /** Publishes the job's newest event, after a `job.waiting` if `ended` found the site busy. */
  publish(id: string, ended?: RunRow): Promise<void>;
}

interface Change {
  event: keyof JobEventData;
  fields: Partial<JobRow>;
  alongside?(changed: JobRow, lastEventId: number): Write[];
  /** What the writes will make of the counts. */
  counts?: Partial<JobRow>;
}

export const notEnded = (): LegworkError =>
  new LegworkError("conflict", "The job has not ended. Wait for it, or stop it.");

export function createJobStates(context: Context, executor: Executor, webhooks: Webhooks): JobStates {
  const { store, bus, log } = context;
  const jobs = createJobStore(store.db);
  const items = createItemStore(store.db);
  const signInRuns = new Set<string>();
  executor.onEnd((run) =>
    run.jobId ? itemEndWrites(store.db, run.jobId, run, itemEndOf(run, signInRuns.has(run.id))) : [],
  );

  /**
   * Stores a change with its event. An event's id is unique, so a change that was decided on a
   * stale row fails and is decided again.
   */
  async function change(id: string, decide: (row: JobRow) => Promise<Change | undefined>): Promise<JobRow | undefined> {
    for (;;) {
      const lastEventId = await store.events.lastId(id);
      const row = await jobs.get(id);
      const decided = row && (await decide(row));
      if (!decided) return row;
      const changed = { ...row, ...decided.fields, ...decided.counts };
      const writes = [jobs.update(id, decided.fields), ...(decided.alongside?.(changed, lastEventId) ?? [])];
      try {
        await new EventWriter(context, id, lastEventId).append(decided.event, describeJob(changed), writes).flush();
        const line = `Job ${changed.status}: ${changed.succeeded} of ${changed.total} items have succeeded`;
        log.info({ tenantId: row.tenantId, jobId: id, event: decided.event }, line);
        return changed;
      } catch (error) {
        if (!isDuplicate(error)) throw error;
      }
    }
  }

  async function ending(row: JobRow): Promise<Change | undefined> {
    if (row.endedAt !== null || row.running > 0 || (row.queued > 0 && !row.halt)) return undefined;
    const statusIfIncomplete = row.halt ?? (row.failed > 0 ? "failed" : "stopped");
    const status = row.succeeded === row.total ? "succeeded" : statusIfIncomplete;
    return {
      event: "job.finished",
      fields: { status, endedAt: Date.now(), ...(status === "succeeded" && { request: null, error: null }) },
      counts: { queued: 0, stopped: row.stopped + row.queued },
      alongside: (ended) => [items.stopQueued(row.id), ...webhooks.tell(ended, "job.finished", describeJob(ended))],
    };
  }

  async function reopening(row: JobRow, retry: Retry, machine: string | null): Promise<Change | undefined> {
    if (row.endedAt === null) throw notEnded();
    const { failed, stopped } = await items.countRetriable(row.id, retry.choice);
    if (row.request === null || failed + stopped === 0) return undefined;
    const fresh = { halt: null, error: null, failuresInRow: 0, endedAt: null, nextStartAt: 0, troubledSince: null };
    return {
      event: "job.queued",
      fields: {
        status: "queued",
        machine,
        sessionId: retry.fields.sessionId ?? null,
        restored: false,
        request: store.vault.seal(retry.fields),
        ...fresh,
      },
      counts: { queued: failed + stopped, failed: row.failed - failed, stopped: row.stopped - stopped },
      alongside: (_, finishedId) => [
        jobs.renameEvent(row.id, finishedId, "job.retried"),
        ...[...retry.mended].map(([index, vars]) => items.setVars(row.id, index, vars)),
        items.requeue(row.id, retry.choice, allowanceOf(retry.fields)),
      ],
    };
  }

  async function marking(row: JobRow, index: number, arrived: boolean): Promise<Change | undefined> {
    if (row.endedAt === null) throw notEnded();
    const [item] = await items.at(row.id, [index]);
    if (!item) throw new LegworkError("not_found", `The job has no item ${index}. They count from 0.`);
    if (arrived ? item.status === "succeeded" : !item.committed || item.refused) return undefined;
    if (item.status === "succeeded") throw new LegworkError("conflict", `Item ${index} has succeeded.`);
    const counts = arrived ? { succeeded: row.succeeded + 1, [item.status]: row[item.status] - 1 } : {};
    const isWhole = counts.succeeded === row.total;
    return {
      event: "job.finished",
      fields: isWhole ? { status: "succeeded", request: null, error: null } : { status: row.status },
      counts,
      alongside: (_, finishedId) => [
        jobs.renameEvent(row.id, finishedId, "job.retried"),
        items.mark(row.id, index, arrived),
      ],
    };
  }

  async function pausing(row: JobRow, isPaused: boolean): Promise<Change | undefined> {
    if (row.endedAt !== null)
      throw new LegworkError("conflict", "The job has ended. Retry it to run more of its items.");
    if (isPaused === (row.status === "paused")) return undefined;
    if (isPaused) return { event: "job.paused", fields: { status: "paused" } };
    return {
      event: "job.resumed",
      fields: { status: row.startedAt ? "running" : "queued", troubledSince: null, restored: false },
    };
  }

  async function waiting({ status, troubledSince }: JobRow): Promise<Change | undefined> {
    return status === "running" && troubledSince !== null ? { event: "job.waiting", fields: { status } } : undefined;
  }

  async function publish(id: string, ended?: RunRow): Promise<void> {
    if (ended && setbackOf(ended.error).siteBusy) await change(id, waiting);
    // The newest is enough: a follower that sees a gap reads the rest from the store.
    const newest = await jobs.newestEvent(id);
    if (newest) bus.events.publish(id, newest);
  }

  return {
    jobs,
    items,
    signInRuns,
    setPaused: (id, isPaused) => change(id, (row) => pausing(row, isPaused)),
    noteIgnored({ id, ignored }, names) {
      if (names.some((name) => !ignored.includes(name))) inBackground(store.commit([jobs.addIgnored(id, names)]), log);
    },
    async begin(id) {
      await change(id, async ({ status, startedAt }) =>
        status === "queued"
          ? { event: "job.started", fields: { status: "running", startedAt: startedAt ?? Date.now() } }
          : undefined,
      );
    },
    halt: (id, failure) =>
      store.commit([jobs.halt(id, { halt: failure ? "failed" : "stopped", error: failure ?? null })]),
    conclude: (id) => change(id, ending),
    reopen: (id, retry, machine) => change(id, (row) => reopening(row, retry, machine)),
    mark: (id, index, arrived) => change(id, (row) => marking(row, index, arrived)),
    async reclaim(id, idle) {
      for (const item of await items.running(id)) {
        const isHeld = item.machine !== idle && (item.heldUntil ?? 0) > Date.now() && !isEndedCommand(item.machine);
        if (isHeld) continue;
        const run = item.runId === null ? undefined : await store.runs.get(item.runId);
        if (!run) await store.commit([items.release(item)]);
        else if (run.endedAt === null) {
          await executor.end(run, { status: "failed", error: interruption("Its machine went down").toFailure() });
          await publish(id);
        }
      }
    },
    publish,
  };
}

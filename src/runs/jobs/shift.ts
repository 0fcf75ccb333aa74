import { LegworkError, messageOf } from "../../base/errors.ts";
import type { BrowserState } from "../../browser/types.ts";
import type { ItemRow } from "../../store/job-items.ts";
import type { JobRow } from "../../store/jobs.ts";
import type { Context } from "../context.ts";
import { type Executor, interruption } from "../executor.ts";
import { repeat } from "../repeat.ts";
import { newRun } from "../run-record.ts";
import type { TakeStation } from "../stations.ts";
import type { Learning } from "./learning.ts";
import type { Ledger } from "./ledger.ts";
import type { Plan } from "./plan.ts";
import type { Workplace } from "./workplaces.ts";

/** A machine that has not renewed its claim on an item for this long is taken to have died. */
const HOLD_MS = 20_000;

export interface Shift {
  job: JobRow;
  plan: Plan;
  learning: Learning;
  place: Workplace;
  /** Once it aborts, no more items start. */
  signal: AbortSignal;
}

export const asCrash = (error: unknown): LegworkError =>
  error instanceof LegworkError ? error : new LegworkError("browser_crashed", `Chrome failed: ${messageOf(error)}`);

function inLane({ place, learning }: Shift, state: BrowserState | undefined): TakeStation {
  const { browser, setup, redactor, folder } = place;
  return async (run) => {
    const lane = await browser.openLane(state).catch((error: unknown) => Promise.reject(asCrash(error)));
    return {
      driver: lane,
      openLane: () => lane.openLane(),
      setup,
      redactor,
      folder,
      beforeModel: learning.admit(run),
      [Symbol.asyncDispose]: () => lane[Symbol.asyncDispose](),
    };
  };
}

/** Runs items in one browser until none is left to start, or the browser dies or is wanted by others. */
export async function workShift(context: Context, executor: Executor, ledger: Ledger, shift: Shift): Promise<void> {
  const { store, machine, log } = context;
  const { job, plan, learning, place, signal } = shift;
  const { browser } = place;
  const state = plan.isolates ? await browser.saveState().catch((error) => Promise.reject(asCrash(error))) : undefined;
  const takeStation = inLane(shift, state);
  const owner = { tenantId: job.tenantId, sessionId: job.sessionId, jobId: job.id, machine };
  const runIds = new Set<string>();
  const underWay = new Set<Promise<void>>();
  let fault: { error: unknown } | undefined;

  async function runItem(item: ItemRow): Promise<void> {
    const request = plan.requestFor(item.vars, job.sessionId ? browser.driver.url : undefined);
    const { row, writes } = newRun(store, owner, request, place.redactor);
    runIds.add(row.id);
    try {
      const isOurs = await ledger.items.attach(item, row.id, writes);
      const ended = isOurs ? await executor.execute(row.id, takeStation) : undefined;
      learning.ended(ended ?? row);
      // Where someone else has ended the run already, this does nothing.
      if (!ended)
        await executor.end(row, { status: "failed", error: interruption("The server was stopped").toFailure() });
      await ledger.publish(job.id);
    } finally {
      runIds.delete(row.id);
    }
  }

  /** Says whether it started one. */
  async function startItem(): Promise<boolean> {
    if (fault || signal.aborted || !browser.alive || place.isWanted()) return false;
    const now = await ledger.jobs.get(job.id);
    if (!now || now.queued === 0 || plan.awaitsLesson(now)) return false;
    if (underWay.size >= Math.min(plan.room(now), learning.goesAlone ? 1 : Number.POSITIVE_INFINITY)) return false;
    const item = await ledger.items.claim(job.id, machine, Date.now() + HOLD_MS);
    if (!item) return false;
    const running: Promise<void> = runItem(item)
      .catch((error: unknown) => {
        fault = { error };
      })
      .finally(() => underWay.delete(running));
    underWay.add(running);
    return true;
  }

  const renew = (): Promise<void> => store.commit([ledger.items.renew(job.id, [...runIds], Date.now() + HOLD_MS)]);
  const renewal = repeat(renew, HOLD_MS / 4, log);
  try {
    for (;;) {
      const before = underWay.size;
      if ((await startItem()) || underWay.size < before) continue;
      if (underWay.size === 0) break;
      await Promise.race(underWay);
    }
  } finally {
    await Promise.all(underWay);
    await renewal.stop();
  }
  if (fault) throw fault.error;
}

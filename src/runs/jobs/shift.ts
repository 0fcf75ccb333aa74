import type { Lane } from "../../browser/types.ts";
import type { ItemRow } from "../../store/job-items.ts";
import type { JobRow } from "../../store/jobs.ts";
import type { RunRow } from "../../store/runs.ts";
import type { Context } from "../context.ts";
import { type Executor, interruption } from "../execution/executor.ts";
import type { TakeStation } from "../execution/stations.ts";
import { repeat } from "../repeat.ts";
import { newRun } from "../run-record.ts";
import { openLanes } from "./lanes.ts";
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

/** Runs items in one browser until none is left to start, or the browser dies or is wanted by others. */
export async function workShift(context: Context, executor: Executor, ledger: Ledger, shift: Shift): Promise<void> {
  const { store, machine, log } = context;
  const { job, plan, learning, place, signal } = shift;
  const { browser, setup, redactor, folder } = place;
  await using lanes = await openLanes(browser, plan.isolates);
  const owner = { tenantId: job.tenantId, sessionId: job.sessionId, jobId: job.id, machine };
  const runIds = new Set<string>();
  const underWay = new Set<Promise<void>>();
  let hasMadeHeadway = false;
  let fault: { error: unknown } | undefined;

  async function runItem(item: ItemRow): Promise<void> {
    const request = plan.requestFor(item.vars, job.sessionId ? browser.driver.url : undefined);
    const { row, writes } = newRun(store, owner, request, redactor);
    let lane: Lane | undefined;
    const takeStation: TakeStation = async (run) => {
      const driver = await lanes.take();
      lane = driver;
      const { onlyConfirms } = item;
      const station = {
        driver,
        openLane: driver.openLane,
        setup,
        redactor,
        folder,
        onlyConfirms,
        beforeModel: learning.admit(run),
      };
      // The lane is given back below, once it is known how the run ended.
      return { ...station, [Symbol.asyncDispose]: async () => {} };
    };
    let ended: RunRow | undefined;
    runIds.add(row.id);
    try {
      if (await ledger.items.attach(item, row.id, writes)) ended = await executor.execute(row.id, takeStation);
      hasMadeHeadway = true;
      learning.ended(ended ?? row);
      // Where someone else has ended the run already, this does nothing.
      if (!ended)
        await executor.end(row, { status: "failed", error: interruption("The server was stopped").toFailure() });
      await ledger.publish(job.id);
    } finally {
      runIds.delete(row.id);
      // An address that differs only after "#" would not load the page anew.
      const loadsOwnPage = request.url !== undefined && !/#|^\{\{/.test(request.url);
      if (lane) await lanes.giveBack(lane, ended?.status === "succeeded" && loadsOwnPage);
    }
  }

  /** Says whether it started one. */
  async function startItem(): Promise<boolean> {
    if (fault || signal.aborted || !browser.alive || (hasMadeHeadway && place.isWanted())) return false;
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

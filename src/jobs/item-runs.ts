import type { JobContext } from "../agent/host.ts";
import type { Driver, SessionBrowser } from "../browser/types.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { Context } from "../runs/context.ts";
import { type Executor, interruption } from "../runs/execution/executor.ts";
import type { AcquireBrowser } from "../runs/execution/run-browser.ts";
import { repeat } from "../runs/repeat.ts";
import { newRun } from "../runs/run-record.ts";
import type { ItemRow } from "../store/job-items.ts";
import type { JobRow } from "../store/jobs.ts";
import type { RunRow } from "../store/runs.ts";
import type { JobBrowser } from "./browsers.ts";
import type { JobStates } from "./states.ts";

/** A machine that has not renewed its claim on an item for this long is taken to have died. */
const HOLD_MS = 20_000;

export interface ItemWork {
  request: RunRequest;
  jobContext: JobContext;
  takeTabs(): Promise<{ driver: Driver } & Pick<SessionBrowser, "openLane">>;
  /** Called as the run starts. Returns the check to make before a model takes it over. */
  admit?(run: RunRow): () => void;
}

/** Claims a job's items and runs them in one browser. The claims are renewed until it is disposed. */
export interface ItemRuns extends AsyncDisposable {
  /** `gapMs` is how long the next item must wait after this one. */
  claim(gapMs: number): Promise<ItemRow | undefined>;
  /** Gives the run as it has ended. */
  run(item: ItemRow, work: ItemWork): Promise<RunRow>;
}

export function openItemRuns(
  { store, machine, log }: Context,
  { executor, states }: { executor: Executor; states: JobStates },
  job: JobRow,
  { setup, redactor, folder }: JobBrowser,
): ItemRuns {
  const owner = { tenantId: job.tenantId, sessionId: job.sessionId, jobId: job.id, machine };
  const runIds = new Set<string>();
  const renew = (): Promise<void> => store.commit([states.items.renew(job.id, [...runIds], Date.now() + HOLD_MS)]);
  const renewal = repeat(renew, HOLD_MS / 4, log);

  async function run(item: ItemRow, { request, jobContext, takeTabs, admit }: ItemWork): Promise<RunRow> {
    const { row, writes } = newRun(store, owner, request, redactor);
    const acquireBrowser: AcquireBrowser = async (started) => ({
      ...(await takeTabs()),
      setup,
      redactor,
      folder,
      job: jobContext,
      beforeModel: admit?.(started),
      // The caller gives the tabs back, once it is known how the run ended.
      [Symbol.asyncDispose]: async () => {},
    });
    runIds.add(row.id);
    if (jobContext.onlySignsIn) states.signInRuns.add(row.id);
    try {
      const isAttached = await states.items.attach(item, row.id, writes);
      const ended = isAttached ? await executor.execute(row.id, acquireBrowser) : undefined;
      // Where someone else has ended the run already, this does nothing.
      if (!ended)
        await executor.end(row, { status: "failed", error: interruption("The server was stopped").toFailure() });
      await states.publish(job.id, ended);
      return ended ?? row;
    } finally {
      runIds.delete(row.id);
      states.signInRuns.delete(row.id);
    }
  }

  return {
    claim: (gapMs) => states.items.claim(job.id, { machine, heldUntil: Date.now() + HOLD_MS, gapMs }),
    run,
    [Symbol.asyncDispose]: renewal.stop,
  };
}

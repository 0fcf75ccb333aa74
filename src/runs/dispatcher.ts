import type { LegworkError } from "../base/errors.ts";
import { createTurns } from "../base/turns.ts";
import type { Run, RunRequest } from "../contract/runs.ts";
import type { Write } from "../store/database.ts";
import type { OpenRun } from "../store/runs.ts";
import type { Admission } from "./admission.ts";
import type { Cluster } from "./cluster/cluster.ts";
import { isCommand, isEndedCommand } from "./cluster/machines.ts";
import type { Context } from "./context.ts";
import { type Executor, interruption } from "./execution/executor.ts";
import { inSession } from "./execution/run-browser.ts";
import { explain, inBackground } from "./failures.ts";
import { createPendingRuns } from "./pending-runs.ts";
import type { RunQueue } from "./queue.ts";
import { describeRun, isUnderWay, newRun } from "./run-record.ts";
import { redactorFor, secretsIn } from "./secrets.ts";
import type { OpenBrowser } from "./sessions/browsers.ts";
import type { LiveSession } from "./sessions/live-session.ts";
import type { Sessions } from "./sessions/sessions.ts";
import type { Principal } from "./tenants/principal.ts";
import type { Quotas } from "./tenants/quotas.ts";

export interface SubmitOptions {
  scheduleId?: string;
  /** Writes to commit along with the run, such as an idempotency receipt. */
  alongside?(run: Run): Write[];
}

/** Takes runs in and sees that each gets its turn: in its session's order, or through the queue. */
export interface Dispatcher {
  /** Resolves once the run is stored. */
  submit(principal: Principal, request: RunRequest, options?: SubmitOptions): Promise<Run>;
  /** Ends the runs that this machine's last life left under way, and lines up those that are still queued. */
  recover(): Promise<void>;
  /** Among several machines: refills a queue that Redis has lost, and ends the runs of machines that are gone. */
  reconcile(cluster: Pick<Cluster, "isConnected">): Promise<void>;
  /** Queues a run that a restore has paused.  */
  resume(runId: string): Promise<void>;
  start(): void;
}

export interface DispatcherParts {
  admission: Admission;
  quotas: Quotas;
  sessions: Sessions;
  executor: Executor;
  queue: RunQueue;
  openBrowser: OpenBrowser;
  /** A command-line process: no server may pick up its runs. */
  oneShot: boolean;
}

const wentDown = (): LegworkError => interruption("The server went down");

export function createDispatcher(context: Context, parts: DispatcherParts): Dispatcher {
  const { store, machine, settings, log } = context;
  const { admission, quotas, sessions, executor, queue } = parts;
  /** Counting the queue and joining it are one step, or a burst of requests would all find room. */
  const joinInTurn = createTurns();
  const pendingRuns = createPendingRuns(context, executor, parts.openBrowser);
  /** The machines that were missing at the last look. One that is only reconnecting is back by the next. */
  let missed = new Set<string>();

  function lineUpIn(session: LiveSession, runId: string): void {
    session.pending.add(runId);
    const turn = session.takeTurn(async () => {
      try {
        const row = session.ending ? await store.runs.get(runId) : undefined;
        const error = session.ending?.failure;
        if (row?.status === "queued")
          await executor.end(row, error ? { status: "failed", error } : { status: "stopped" });
        else await executor.execute(runId, inSession(session));
      } finally {
        session.pending.delete(runId);
      }
    });
    inBackground(turn, log);
  }

  async function endLeftover({ id }: OpenRun, failure: LegworkError): Promise<void> {
    const row = await store.runs.get(id);
    if (row?.endedAt === null) await executor.end(row, { status: "failed", error: failure.toFailure() });
  }

  async function requeue(run: OpenRun): Promise<void> {
    if (!run.sessionId) return queue.push(run);
    try {
      lineUpIn(await sessions.find({ tenantId: run.tenantId }, run.sessionId), run.id);
    } catch (error) {
      await endLeftover(run, explain(error, log));
    }
  }

  async function profileOf(runId: string): Promise<string | undefined> {
    const request = (await store.runs.get(runId))?.request;
    // A request that cannot be read fails its run, once that is executed.
    return request ? Promise.try(() => store.vault.open(request).session?.profile).catch(() => undefined) : undefined;
  }

  async function takeDelivery(runId: string): Promise<void> {
    const run = await store.runs.head(runId);
    if (run?.status === "queued") await pendingRuns.add(run, await profileOf(runId));
    // A started run is delivered again only when its machine has gone silent. It is never started twice.
    else if (run && isUnderWay(run.status) && run.machine !== machine) await endLeftover(run, wentDown());
  }

  return {
    async submit(principal, given, { scheduleId, alongside } = {}) {
      const request = await admission.admit(principal, given);
      const { sessionId } = request;
      const session = sessionId === undefined ? undefined : await sessions.find(principal, sessionId);
      session?.refuseIfRecording();
      admission.checkWork(request, await admission.varsNeeded(principal, request));
      if (!request.actions) await quotas.checkTokens(principal);
      session?.hide(secretsIn(request));
      const owner = {
        tenantId: principal.tenantId,
        sessionId,
        scheduleId,
        machine: session || parts.oneShot ? machine : null,
      };
      const { row, writes } = newRun(store, owner, request, session?.redactor ?? redactorFor(secretsIn(request)));
      const run = describeRun(row);
      await joinInTurn(async () => {
        await quotas.checkQueue(principal);
        await store.commit([...writes, ...(alongside?.(run) ?? [])]);
      });
      if (session) lineUpIn(session, row.id);
      // The run is safe in the store: if the queue is away now, `reconcile` brings it there later.
      else inBackground(queue.push(row), log);
      return run;
    },
    async recover() {
      for (const run of await store.runs.open()) {
        if (run.status === "paused") continue;
        const isOurs = run.machine === machine;
        // A job's items are the job's to start again, so only their old runs are ended.
        const goesOn = run.status === "queued" && !run.jobId;
        if (goesOn && (isOurs || run.machine === null)) await requeue(run);
        else if (isOurs || isEndedCommand(run.machine)) await endLeftover(run, wentDown());
      }
    },
    async reconcile(cluster) {
      const missing = new Set<string>();
      for (const run of await store.runs.open()) {
        if (run.jobId || run.status === "paused" || run.machine === machine || isCommand(run.machine)) continue;
        if (run.machine === null) await queue.push(run);
        else if (missing.has(run.machine) || !(await cluster.isConnected(run.machine))) {
          missing.add(run.machine);
          // A session's queued runs wait for its machine for as long as the session lasts.
          const canWait = run.status === "queued" && run.sessionId && (await store.sessions.get(run.sessionId));
          if (missed.has(run.machine) && !canWait) await endLeftover(run, wentDown());
        }
      }
      missed = missing;
    },
    async resume(runId) {
      const run = await store.runs.head(runId);
      if (run?.status !== "paused") return;
      // The machine of a command is gone, and a restored server may have another name.
      if (!(await store.runs.resume(runId, run.sessionId ? machine : null))) return;
      await requeue(run);
    },
    start() {
      queue.start(settings.POOL_MAX, async (runId) => {
        await takeDelivery(runId).catch((error: unknown) => explain(error, log));
      });
    },
  };
}

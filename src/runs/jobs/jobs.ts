import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Job, JobFilter, JobItem, JobStatus } from "../../contract/jobs.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import { createHistory } from "../../store/history.ts";
import type { JobRow } from "../../store/jobs.ts";
import type { Context } from "../context.ts";
import { type EventSource, eventsAfter, readUntil } from "../events/follow.ts";
import { notFound, owned, type Principal } from "../tenants/principal.ts";
import type { Crew } from "./crew.ts";
import { resultsAsCsv, resultsAsJsonLines } from "./export.ts";
import type { JobIntake } from "./intake.ts";
import type { Ledger } from "./ledger.ts";
import { describeJob } from "./record.ts";

const FINAL_EVENT = "job.finished";
const STOP_WAIT_MS = 5000;
const EXPORT_PAGE = 200;

/** Reads and steers jobs, on whichever machine they are. Each method throws `not_found` for someone else's. */
export interface Jobs extends Pick<JobIntake, "check" | "submit"> {
  get(principal: Principal, id: string): Promise<Job>;
  /** The job once it has ended, or as it is when the signal aborts. */
  wait(principal: Principal, id: string, signal: AbortSignal): Promise<Job>;
  list(principal: Principal, query: PageQuery & JobFilter): Promise<Page<Job>>;
  results(principal: Principal, id: string, query: PageQuery & { status?: JobStatus }): Promise<Page<JobItem>>;
  /** All results, as a file. */
  export(principal: Principal, id: string, query: ExportQuery): Promise<ReadableStream<Uint8Array>>;
  /** The events after `lastId`, up to `job.finished`. Undefined if the job has ended and none is left. */
  events(principal: Principal, id: string, lastId: number): Promise<EventSource | undefined>;
  stop(principal: Principal, id: string): Promise<Job>;
  stopAll(tenantId: string): Promise<void>;
  retry(principal: Principal, id: string, force: boolean): Promise<Job>;
  remove(principal: Principal, id: string): Promise<void>;
}

interface ExportQuery {
  format: "csv" | "jsonl";
  status?: JobStatus;
}

export function createJobs(context: Context, ledger: Ledger, crew: Crew, intake: JobIntake): Jobs {
  const { store } = context;
  const history = createHistory(store);

  async function find(principal: Principal, id: string): Promise<JobRow> {
    return owned(principal, await ledger.jobs.get(id), "job", id);
  }

  const get = async (principal: Principal, id: string): Promise<Job> => describeJob(await find(principal, id));

  function wait(principal: Principal, id: string, signal: AbortSignal): Promise<Job> {
    const read = (): Promise<Job> => get(principal, id);
    return readUntil(context, { streamId: id, finalEvent: FINAL_EVENT, read, isDone: (job) => !!job.endedAt }, signal);
  }

  async function* pagesOf(id: string, status: JobStatus | undefined): AsyncGenerator<JobItem[]> {
    let cursor: string | null = "0";
    while (cursor) {
      const page: Page<JobItem> = await ledger.items.list(id, { limit: EXPORT_PAGE, cursor, status });
      yield page.data;
      cursor = page.nextCursor;
      // Reads resolve without leaving the microtask queue; a long export must not hold up other requests.
      await sleep(0);
    }
  }

  return {
    check: intake.check,
    submit: intake.submit,
    get,
    wait,
    async list({ tenantId, sessionId }, query) {
      if (sessionId && query.sessionId && query.sessionId !== sessionId) throw notFound("session", query.sessionId);
      return mapPage(await ledger.jobs.list(tenantId, { ...query, ...(sessionId && { sessionId }) }), describeJob);
    },
    async results(principal, id, query) {
      await find(principal, id);
      return ledger.items.list(id, query);
    },
    async export(principal, id, { format, status }) {
      await find(principal, id);
      const pieces = (format === "csv" ? resultsAsCsv : resultsAsJsonLines)(() => pagesOf(id, status));
      return new ReadableStream({
        async pull(controller) {
          const piece = await pieces.next();
          if (piece.done) controller.close();
          else controller.enqueue(Buffer.from(piece.value));
        },
      });
    },
    async events(principal, id, lastId) {
      const hasEnded = (await find(principal, id)).endedAt !== null;
      return eventsAfter(context, { streamId: id, finalEvent: FINAL_EVENT, hasEnded }, lastId);
    },
    async stop(principal, id) {
      if ((await find(principal, id)).endedAt === null) await crew.stopJob(id);
      return wait(principal, id, AbortSignal.timeout(STOP_WAIT_MS));
    },
    async stopAll(tenantId) {
      for (const job of await ledger.jobs.open()) if (job.tenantId === tenantId) await crew.stopJob(job.id);
    },
    async retry(principal, id, force) {
      const { request } = await find(principal, id);
      const machine = request === null ? null : await intake.machineFor(principal, store.vault.open(request));
      const job = owned(principal, await ledger.reopen(id, force, machine), "job", id);
      if (job.endedAt === null) await crew.lineUp(job);
      return describeJob(job);
    },
    async remove(principal, id) {
      await find(principal, id);
      if (!(await history.removeJob(id))) throw new LegworkError("conflict", "The job has not ended. Stop it first.");
    },
  };
}

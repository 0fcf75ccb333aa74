import { sleep } from "../base/deadline.ts";
import { LegworkError } from "../base/errors.ts";
import type { ItemStatus, Job, JobFields, JobFilter, JobItem, JobRetry, JobSettings } from "../contract/jobs.ts";
import { mapPage, type Page, type PageQuery } from "../contract/lists.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { Context } from "../runs/context.ts";
import { type EventSource, eventsAfter, readUntil } from "../runs/events/follow.ts";
import { redactorFor, secretsIn } from "../runs/secrets.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import { settingsOf } from "../runs/settings.ts";
import { requireOperatorToResume } from "../runs/tenants/access.ts";
import type { Audit } from "../runs/tenants/audit.ts";
import { notFound, owned, type Principal } from "../runs/tenants/principal.ts";
import { createHistory } from "../store/history.ts";
import type { JobRow, ListedJob } from "../store/jobs.ts";
import type { JobDispatcher } from "./dispatcher.ts";
import { type ItemPages, resultsAsCsv, resultsAsJsonLines } from "./export.ts";
import type { JobIntake } from "./intake.ts";
import { planOf } from "./plan.ts";
import { describeJob } from "./record.ts";
import { retryOf } from "./retry.ts";
import { type JobStates, notEnded } from "./states.ts";

const FINAL_EVENT = "job.finished";
const STOP_WAIT_MS = 5000;
const EXPORT_PAGE = 200;
/** The audit trail is never pruned, so an entry must stay small. */
const MOST_AUDITED_ITEMS = 100;

/** Reads and steers jobs, on whichever machine they are. Each method throws `not_found` for someone else's. */
export interface Jobs extends Pick<JobIntake, "check" | "preview" | "submit"> {
  get(principal: Principal, id: string): Promise<Job>;
  /** The job once it has ended, or as it is when the signal aborts. */
  wait(principal: Principal, id: string, signal: AbortSignal): Promise<Job>;
  list(principal: Principal, query: PageQuery & JobFilter): Promise<Page<Job>>;
  results(principal: Principal, id: string, query: PageQuery & { status?: ItemStatus }): Promise<Page<JobItem>>;
  /** All results, as a file. */
  export(principal: Principal, id: string, query: ExportQuery): Promise<AsyncGenerator<string | Uint8Array>>;
  /** The events after `lastId`, up to `job.finished`. Undefined if the job has ended and none is left. */
  events(principal: Principal, id: string, lastId: number): Promise<EventSource | undefined>;
  stop(principal: Principal, id: string): Promise<Job>;
  /** Says how many there were. */
  stopAll(tenantId: string): Promise<number>;
  /** Copies an ended session's set-up into its jobs, so that they can still be retried. */
  leaveSession(sessionId: string, setup: SessionSetup): Promise<void>;
  /** The item whose latest try is that run, for a person who is to show how it goes on. */
  itemOfRun(principal: Principal, id: string, runId: string): Promise<ItemByHand | undefined>;
  retry(principal: Principal, id: string, request: JobRetry): Promise<Job>;
  mark(principal: Principal, id: string, index: number, arrived: boolean): Promise<Job>;
  /** What the job was asked to do, without its secrets. */
  settings(principal: Principal, id: string): Promise<JobSettings>;
  /** Only the operator resumes what a restore has paused. */
  setPaused(principal: Principal, id: string, isPaused: boolean, by?: Principal): Promise<Job>;
  remove(principal: Principal, id: string): Promise<void>;
}

interface ItemByHand {
  request: RunRequest;
  /** Records that the person has sent the item, so that a retry leaves it out. */
  sentByHand(): Promise<void>;
}

interface ExportQuery {
  format: "csv" | "jsonl" | "xlsx";
  status?: ItemStatus;
}

interface JobParts {
  jobDispatcher: JobDispatcher;
  intake: JobIntake;
  sessions: Sessions;
  audit: Audit;
}

export function createJobs(
  context: Context,
  states: JobStates,
  { jobDispatcher, intake, sessions, audit }: JobParts,
): Jobs {
  const { store, limits } = context;
  const history = createHistory(store);

  async function find(principal: Principal, id: string): Promise<JobRow> {
    return owned(principal, await states.jobs.get(id), "job", id);
  }

  const get = async (principal: Principal, id: string): Promise<Job> => describeJob(await find(principal, id));

  function wait(principal: Principal, id: string, signal: AbortSignal): Promise<Job> {
    const read = (): Promise<Job> => get(principal, id);
    return readUntil(context, { streamId: id, finalEvent: FINAL_EVENT, read, isDone: (job) => !!job.endedAt }, signal);
  }

  /** The job's fields for a retry: in the session that the retry names, or else as they were. */
  async function fieldsForRetry(
    principal: Principal,
    { id, sessionId: own }: JobRow,
    sessionId: string | undefined,
  ): Promise<JobFields | undefined> {
    if (own && !(await store.sessions.get(own))) await sessions.removeExpired();
    const { request } = await find(principal, id);
    if (request === null) return undefined;
    const fields = store.vault.open(request);
    if (sessionId !== undefined) return { ...fields, session: undefined, sessionId };
    if (fields.sessionId === undefined || (await store.sessions.get(fields.sessionId))) return fields;
    const message = `The job's session ${fields.sessionId} has ended. Open another, and give its id as sessionId.`;
    throw new LegworkError("conflict", message).because("session_expired");
  }

  async function* pagesOf({ id, tenantId }: ListedJob, status: ItemStatus | undefined): AsyncGenerator<JobItem[]> {
    let cursor: string | null = "0";
    while (cursor) {
      const page: Page<JobItem> = await states.items.list(
        id,
        { limit: EXPORT_PAGE, cursor, status },
        limits.paceOf(tenantId),
      );
      yield page.data;
      cursor = page.nextCursor;
      // Reads resolve without leaving the microtask queue; a long export must not hold up other requests.
      await sleep(0);
    }
  }

  return {
    check: intake.check,
    preview: intake.preview,
    submit: intake.submit,
    get,
    async itemOfRun(principal, id, runId) {
      const { request } = await find(principal, id);
      const item = await states.items.ofRun(id, runId);
      if (!request || !item) return undefined;
      return {
        request: planOf(store.vault.open(request)).requestFor(item.vars),
        sentByHand: () => store.commit([states.items.commit(id, item.position)]),
      };
    },
    wait,
    async list({ tenantId, sessionId }, query) {
      if (sessionId && query.sessionId && query.sessionId !== sessionId) throw notFound("session", query.sessionId);
      return mapPage(await states.jobs.list(tenantId, { ...query, ...(sessionId && { sessionId }) }), describeJob);
    },
    async results(principal, id, query) {
      await find(principal, id);
      return states.items.list(id, query, limits.paceOf(principal.tenantId));
    },
    async export(principal, id, { format, status }) {
      const job = await find(principal, id);
      const pages: ItemPages = () => pagesOf(job, status);
      if (format === "xlsx") return (await import("./export-workbook.ts")).resultsAsWorkbook(pages);
      return format === "csv" ? resultsAsCsv(pages) : resultsAsJsonLines(pages);
    },
    async events(principal, id, lastId) {
      const hasEnded = (await find(principal, id)).endedAt !== null;
      return eventsAfter(
        context,
        { streamId: id, tenantId: principal.tenantId, finalEvent: FINAL_EVENT, hasEnded },
        lastId,
      );
    },
    async stop(principal, id) {
      if ((await find(principal, id)).endedAt === null) await jobDispatcher.stopJob(id);
      return wait(principal, id, AbortSignal.timeout(STOP_WAIT_MS));
    },
    async stopAll(tenantId) {
      const open = (await states.jobs.open()).filter((job) => job.tenantId === tenantId);
      for (const job of open) await jobDispatcher.stopJob(job.id);
      return open.length;
    },
    async leaveSession(sessionId, setup) {
      for (const id of await states.jobs.unfinishedIn(sessionId)) {
        const request = (await states.jobs.get(id))?.request;
        if (!request) continue;
        const fields = { ...store.vault.open(request), sessionId: undefined, session: setup };
        await store.commit([states.jobs.update(id, { request: store.vault.seal(fields) })]);
      }
    },
    async setPaused(principal, id, isPaused, by = principal) {
      const { restored } = await find(principal, id);
      if (restored && !isPaused) requireOperatorToResume(by);
      return describeJob(owned(principal, await states.setPaused(id, isPaused), "job", id));
    },
    async mark(principal, id, index, arrived) {
      await find(principal, id);
      const job = owned(principal, await states.mark(id, index, arrived), "job", id);
      await audit.record(principal, { action: "job.marked", subject: id, details: { index, arrived } });
      return describeJob(job);
    },
    async settings(principal, id) {
      const { settings, request, task } = await find(principal, id);
      if (settings || !request) return settings ?? { task: task ?? undefined };
      // Older jobs have no stored settings.
      const fields = store.vault.open(request);
      return settingsOf(fields, redactorFor(secretsIn(fields)));
    },
    async retry(principal, id, request) {
      const row = await find(principal, id);
      if (row.endedAt === null) throw notEnded();
      const fields = await fieldsForRetry(principal, row, request.sessionId);
      if (!fields) return describeJob(row);
      const machine = await intake.machineFor(principal, fields);
      const retry = await retryOf(
        { items: states.items, jobId: id, fields },
        request,
        await intake.correctionCheck(principal, fields),
      );
      const job = owned(principal, await states.reopen(id, retry, machine), "job", id);
      if (job.endedAt === null) await jobDispatcher.enqueue(job);
      const { forced } = retry.choice;
      if (job.endedAt === null && (forced === true || forced.length > 0)) {
        const items = forced === true ? (retry.choice.only ?? "all") : forced;
        const details =
          items === "all" ? { items } : { items: items.slice(0, MOST_AUDITED_ITEMS), count: items.length };
        await audit.record(principal, { action: "job.forced", subject: id, details });
      }
      return describeJob(job);
    },
    async remove(principal, id) {
      await find(principal, id);
      if (!(await history.removeJob(id))) throw new LegworkError("conflict", "The job has not ended. Stop it first.");
    },
  };
}

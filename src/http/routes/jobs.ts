import { z } from "zod";
import { invalid, LegworkError } from "../../base/errors.ts";
import { sha256 } from "../../base/ids.ts";
import {
  itemMarkSchema,
  itemStatusSchema,
  type Job,
  type JobItem,
  jobFieldsSchema,
  jobFilterSchema,
  jobItemSchema,
  jobPreviewSchema,
  jobRequestSchema,
  jobRetrySchema,
  jobSchema,
  jobSettingsSchema,
  MAX_ITEMS,
} from "../../contract/jobs.ts";
import { deleted, deletedSchema, mapPage, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import type { JobOrder } from "../../jobs/order.ts";
import type { Services } from "../../services/services.ts";
import { sendAttachment } from "../attachments.ts";
import type { Api, Exchange } from "../env.ts";
import { isMultipart, MAX_JSON_BYTES, parseJson, readForm, readJson, validate } from "../input.ts";
import { type Sign, signFailure, signFile } from "../links.ts";
import { BINARY } from "../openapi.ts";
import { type Call, route } from "../route.ts";
import {
  EVENT_STREAM,
  lastEventId,
  patience,
  pulledFrom,
  streamEvents,
  waitQuerySchema,
  wantsEvents,
} from "../streams.ts";
import { tenantOf } from "../traffic.ts";

const EXPORT_TYPES = {
  csv: "text/csv",
  jsonl: "application/x-ndjson",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};
const MAX_FILE_NAME = 255;
const EXPORTS = { atOnce: 8, waitMs: 2000 };
const FORM_PARTS = {
  job: { type: "string", description: "The job's fields but for `items`, as JSON." },
  items: { ...BINARY, description: "An .xlsx, CSV, TSV, JSON or JSON Lines file." },
} as const;
const AS_FORM = {
  "multipart/form-data": { schema: { type: "object" as const, properties: FORM_PARTS, required: ["items"] } },
};

const resultsQuerySchema = pageQuerySchema(1000).extend({
  status: itemStatusSchema.optional(),
  format: z.enum(["json", "csv", "jsonl", "xlsx"]).default("json").describe("The others give all items as one file."),
});

const signJob = (job: Job, sign: Sign): Job => ({ ...job, eventsUrl: sign(job.eventsUrl) });

function signItem(item: JobItem, sign: Sign): JobItem {
  const files = item.files.map((file) => signFile(file, sign));
  return { ...item, files, error: item.error && signFailure(item.error, sign) };
}

async function readOrder(c: Exchange): Promise<JobOrder> {
  if (!isMultipart(c)) return validate(jobRequestSchema, await readJson(c));
  const form = await readForm(c, MAX_JSON_BYTES);
  const stray = [...form.keys()].find((name) => !Object.hasOwn(FORM_PARTS, name));
  if (stray !== undefined) throw invalid(stray.slice(0, 100), "There is no such part. Put fields in `job`, as JSON.");
  const [file, ...others] = form.getAll("items");
  if (file === undefined || others.length > 0) throw invalid("items", "Send one file, as the part `items`.");
  const fields = validate(jobFieldsSchema, parseJson(await new Blob([form.get("job") ?? ""]).text()));
  const name = typeof file === "string" ? "" : (file.name ?? "");
  const fileName =
    name
      .replace(/^.*[/\\]|\p{Cc}/gsu, "")
      .slice(-MAX_FILE_NAME)
      .toWellFormed() || undefined;
  return { ...fields, fileName, items: await new Blob([file]).bytes() };
}

async function sendEvents(services: Services, { c, principal, sign }: Call, id: string): Promise<Response> {
  const source = await services.jobs.events(principal, id, lastEventId(c));
  return streamEvents({ c, principal }, services, { streamId: id, source }, ({ event, data }) =>
    event.startsWith("job.") ? JSON.stringify(signJob(JSON.parse(data), sign)) : data,
  );
}

async function sendJob(
  services: Services,
  { c, principal, query, sign }: Call<never, z.infer<typeof waitQuerySchema>>,
  id: string,
): Promise<Job | Response> {
  if (query.wait !== "true") return signJob(await services.jobs.get(principal, id), sign);
  using waiting = patience(c, services, query.timeoutMs);
  const job = await services.jobs.wait(principal, id, waiting.signal);
  return c.json(signJob(job, sign), job.endedAt ? 200 : 202);
}

async function takeExportTurn(c: Exchange): Promise<Disposable> {
  return c.var.traffic.exports.take(tenantOf(c), EXPORTS.atOnce, AbortSignal.timeout(EXPORTS.waitMs)).catch(() => {
    throw new LegworkError("too_busy", `This key is reading ${EXPORTS.atOnce} results files. Finish one first.`);
  });
}

function addStarts(api: Api): void {
  const { services } = api;
  route(
    api,
    {
      method: "post",
      path: "/jobs",
      name: "createJob",
      summary: "Run one task over many items",
      description: "If any item could not run, nothing is started, and the error names that item.",
      audience: "token",
      idempotent: true,
      query: waitQuerySchema,
      body: jobRequestSchema,
      accepts: AS_FORM,
      answer: jobSchema,
      produces: [EVENT_STREAM],
      status: [
        [202, "The job is stored, and has not ended."],
        [200, "The job has ended (with `wait`), or its events."],
      ],
    },
    async (call) => {
      const order = await readOrder(call.c);
      const id = await call.once<string>(
        async (saveAnswer) =>
          (await services.jobs.submit(call.principal, order, { alongside: (job) => saveAnswer?.(job.id) ?? [] })).id,
        Array.isArray(order.items) ? order : { ...order, fileName: undefined, items: sha256(order.items) },
      );
      return wantsEvents(call.c) ? sendEvents(services, call, id) : sendJob(services, call, id);
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/jobs/{id}/retry",
      name: "retryJob",
      summary: "Run the items that did not succeed again",
      description:
        "A `committed` item is left as it is, unless it was `refused` or `force` takes it. 409 until the job has ended.",
      audience: "token",
      idempotent: true,
      query: waitQuerySchema,
      body: jobRetrySchema,
      answer: jobSchema,
      status: [
        [202, "The items are queued, if there were any."],
        [200, "The job has ended (with `wait`)."],
      ],
    },
    async (call) => {
      const id = call.param("id");
      await call.once(async () => (await services.jobs.retry(call.principal, id, call.body)).id);
      return sendJob(services, call, id);
    },
  );
}

/** What a person needs before a job and after it. */
function addReviews(api: Api): void {
  const { jobs } = api.services;
  route(
    api,
    {
      method: "post",
      path: "/jobs/preview",
      name: "previewJob",
      summary: "See how a job's items would be read, and start nothing",
      description: "It takes what `POST /jobs` takes, but the task may be left out.",
      audience: "token",
      query: z.object({ rows: z.coerce.number().int().min(0).max(MAX_ITEMS).default(5).describe("How many to show.") }),
      body: jobRequestSchema,
      accepts: AS_FORM,
      answer: jobPreviewSchema,
    },
    async ({ c, principal, query }) => jobs.preview(principal, await readOrder(c), query.rows),
  );

  route(
    api,
    {
      method: "post",
      path: "/jobs/{id}/items/{index}/mark",
      name: "markJobItem",
      summary: "Say whether an item arrived, having looked on the site",
      description: "409 until the job has ended. An item that is marked as arrived has succeeded for good.",
      audience: "token",
      body: itemMarkSchema,
      answer: jobSchema,
    },
    async ({ principal, param, body, sign }) => {
      if (!/^\d{1,9}$/.test(param("index"))) throw invalid("index", "Give the item's `index`, from 0.");
      return signJob(await jobs.mark(principal, param("id"), Number(param("index")), body.arrived), sign);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/jobs/{id}/settings",
      name: "getJobSettings",
      summary: "Get what a job was asked to do, without its secrets",
      audience: "key",
      answer: jobSettingsSchema,
    },
    ({ principal, param }) => jobs.settings(principal, param("id")),
  );
}

export function addJobRoutes(api: Api): void {
  const { services } = api;
  const { jobs } = services;
  addStarts(api);
  addReviews(api);

  route(
    api,
    {
      method: "get",
      path: "/jobs",
      name: "listJobs",
      summary: "List jobs, newest first",
      audience: "token",
      query: pageQuerySchema().extend(jobFilterSchema.shape),
      answer: pageSchema(jobSchema),
    },
    async ({ principal, query, sign }) => mapPage(await jobs.list(principal, query), (job) => signJob(job, sign)),
  );

  route(
    api,
    {
      method: "get",
      path: "/jobs/{id}",
      name: "getJob",
      summary: "Get a job, or wait for its end",
      audience: "token",
      query: waitQuerySchema,
      answer: jobSchema,
      status: [
        [200, "The job."],
        [202, "It did not end within the wait."],
      ],
    },
    (call) => sendJob(services, call, call.param("id")),
  );

  route(
    api,
    {
      method: "get",
      path: "/jobs/{id}/results",
      name: "listJobResults",
      summary: "List a job's items with their results, in input order",
      audience: "token",
      query: resultsQuerySchema,
      answer: pageSchema(jobItemSchema),
      produces: Object.values(EXPORT_TYPES),
    },
    async ({ c, principal, param, query: { format, ...query }, sign }) => {
      const id = param("id");
      if (format === "json") return mapPage(await jobs.results(principal, id, query), (item) => signItem(item, sign));
      const pieces = await jobs.export(principal, id, { format, status: query.status });
      const content = pulledFrom(c, pieces, await takeExportTurn(c));
      const type = format === "xlsx" ? EXPORT_TYPES.xlsx : `${EXPORT_TYPES[format]}; charset=utf-8`;
      return sendAttachment(c, { name: `${id}.${format}`, type, content });
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/jobs/{id}/events",
      name: "streamJobEvents",
      summary: "Follow a job's progress",
      description:
        "Server-sent events: `job.queued`, `job.started`, an `item.finished` with the counts for each item, `job.waiting`, `job.paused` and `job.resumed` as they happen, and " +
        "last `job.finished`. Ids count from 1; send `Last-Event-ID` to resume.",
      audience: "link",
      produces: [EVENT_STREAM],
      status: [
        [200, "The events."],
        [204, "The job has ended, and no event is left."],
      ],
    },
    (call) => sendEvents(services, call, call.param("id")),
  );

  route(
    api,
    {
      method: "post",
      path: "/jobs/{id}/stop",
      name: "stopJob",
      summary: "Stop a job",
      description: "Its remaining items become `stopped`, and a retry takes them up again.",
      audience: "token",
      answer: jobSchema,
    },
    async ({ principal, param, sign }) => signJob(await jobs.stop(principal, param("id")), sign),
  );

  route(
    api,
    {
      method: "post",
      path: "/jobs/{id}/pause",
      name: "pauseJob",
      summary: "Pause a job",
      description: "The items under way go on to their end, and no more start. 409 if the job has ended.",
      audience: "token",
      answer: jobSchema,
    },
    async ({ principal, param, sign }) => signJob(await jobs.setPaused(principal, param("id"), true), sign),
  );

  route(
    api,
    {
      method: "post",
      path: "/jobs/{id}/resume",
      name: "resumeJob",
      summary: "Let a paused job go on",
      audience: "token",
      answer: jobSchema,
    },
    async ({ principal, param, sign }) => signJob(await jobs.setPaused(principal, param("id"), false), sign),
  );

  route(
    api,
    {
      method: "delete",
      path: "/jobs/{id}",
      name: "deleteJob",
      summary: "Delete a job that has ended, with its items, runs and files",
      audience: "token",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await jobs.remove(principal, param("id"));
      await services.audit.record(principal, { action: "job.deleted", subject: param("id") });
      return deleted(param("id"));
    },
  );
}

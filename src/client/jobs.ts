import type {
  ItemStatus,
  Job,
  JobEvent,
  JobFields,
  JobFilter,
  JobItem,
  JobPreview,
  JobRetry,
} from "../contract/jobs.ts";
import type { Page } from "../contract/lists.ts";
import type { Vars } from "../contract/runs.ts";
import { itemsOf, type PageOptions, pageOf } from "./pages.ts";
import { toJsonSchema, type WithSchema } from "./result-schema.ts";
import { type StreamOptions, streamEvents } from "./stream.ts";
import { type CallOptions, type CreateOptions, route, type Transport } from "./transport.ts";
import { waitFor } from "./wait.ts";

const RESULTS_PER_PAGE = 1000;

/** `itemsFile` is .xlsx, CSV, TSV, JSON or JSON Lines, as it was saved: the server reads it. */
export type JobInput = WithSchema<JobFields, unknown> &
  ({ items: Vars[]; itemsFile?: never } | { itemsFile: File; items?: never });

export interface JobsApi {
  /** Starts one task over many items, and returns at once. */
  create(input: JobInput, options?: CreateOptions): Promise<Job>;
  /** How the items would be read, with the first `rows` of them. It starts nothing. */
  preview(input: JobInput, options?: CallOptions & { rows?: number }): Promise<JobPreview>;
  get(id: string, options?: CallOptions): Promise<Job>;
  /** Newest first. */
  list(options?: PageOptions & JobFilter): Promise<Page<Job>>;
  /** The job once it has ended, however it ended. */
  wait(id: string, options?: CallOptions): Promise<Job>;
  /** Each event once, up to `job.finished`, across dropped connections. */
  events(id: string, options?: StreamOptions): AsyncGenerator<JobEvent, void>;
  /** Every item, in input order. */
  results(id: string, options?: CallOptions): AsyncGenerator<JobItem, void>;
  export(id: string, format: "csv" | "jsonl" | "xlsx", options?: { status?: ItemStatus }): Promise<Blob>;
  stop(id: string): Promise<Job>;
  /** The items under way go on to their end, and no more start until `resume`. */
  pause(id: string): Promise<Job>;
  resume(id: string): Promise<Job>;
  /** Runs the items that did not succeed again; those that are `committed` only if they were `refused`, or with `force`. */
  retry(id: string, options?: JobRetry): Promise<Job>;
  /** Says whether an item arrived, once someone has looked on the site. If not, a retry takes it. */
  mark(id: string, index: number, mark: { arrived: boolean }): Promise<Job>;
}

function bodyOf({ itemsFile, schema, ...rest }: JobInput): unknown {
  const fields = { ...rest, schema: toJsonSchema(schema) };
  if (!itemsFile) return fields;
  const form = new FormData();
  form.set("job", JSON.stringify(fields));
  form.set("items", itemsFile);
  return form;
}

export function jobsApi(transport: Transport): JobsApi {
  return {
    create: (input, options) => transport.create("/jobs", bodyOf(input), options),
    preview: (input, { rows, signal } = {}) =>
      transport.json("POST", "/jobs/preview", { body: bodyOf(input), query: { rows }, signal }),
    get: (id, options) => transport.json("GET", route`/jobs/${id}`, options),
    list: (options) => pageOf(transport, "/jobs", options),
    wait: (id, options) => waitFor(transport, route`/jobs/${id}`, options),
    events: (id, options) => streamEvents(transport, route`/jobs/${id}/events`, "job.finished", options),
    results: (id, options) =>
      itemsOf(transport, route`/jobs/${id}/results`, { ...options, query: { limit: RESULTS_PER_PAGE } }),
    export: (id, format, { status } = {}) => transport.blob(route`/jobs/${id}/results`, { query: { format, status } }),
    stop: (id) => transport.json("POST", route`/jobs/${id}/stop`),
    pause: (id) => transport.json("POST", route`/jobs/${id}/pause`),
    resume: (id) => transport.json("POST", route`/jobs/${id}/resume`),
    retry: (id, body = {}) => transport.json("POST", route`/jobs/${id}/retry`, { body }),
    mark: (id, index, body) => transport.json("POST", route`/jobs/${id}/items/${String(index)}/mark`, { body }),
  };
}

import type { RunEvent } from "../contract/events.ts";
import type { Page } from "../contract/lists.ts";
import type { Answer, Run, RunFilter, RunRequest, Step } from "../contract/runs.ts";
import { RunError } from "./errors.ts";
import { allOf, type PageOptions, pageOf } from "./pages.ts";
import { parseResult, toJsonSchema, type WithSchema } from "./result-schema.ts";
import { type StreamOptions, streamEvents } from "./stream.ts";
import { type CallOptions, type CreateOptions, route, type Transport } from "./transport.ts";
import { waitFor } from "./wait.ts";

export type RunInput<Result = unknown> = WithSchema<RunRequest, Result>;
export type SucceededRun<Result> = Omit<Run, "result"> & { result: Result };

export interface RunOptions extends CreateOptions {
  /** Called, and awaited, for each event in order. */
  onEvent?: (event: RunEvent) => unknown;
}

export interface RunsApi {
  /** Queues a run and returns at once. */
  create(input: RunInput, options?: CreateOptions): Promise<Run>;
  get(id: string, options?: CallOptions): Promise<Run>;
  /** Newest first. */
  list(options?: PageOptions & RunFilter): Promise<Page<Run>>;
  /** The run once it has ended, however it ended. */
  wait(id: string, options?: CallOptions): Promise<Run>;
  /** Each event once, up to `run.finished`, across dropped connections. */
  events(id: string, options?: StreamOptions): AsyncGenerator<RunEvent, void>;
  steps(id: string): Promise<Step[]>;
  stop(id: string): Promise<Run>;
  /** Deletes a run that has ended, with its events and files. */
  delete(id: string): Promise<void>;
  /** Answers the run's `waiting`, whose `id` goes in `answer`. */
  answer(id: string, answer: Answer): Promise<Run>;
}

export function runsApi(transport: Transport): RunsApi {
  return {
    create: (input, options) => transport.create("/runs", { ...input, schema: toJsonSchema(input.schema) }, options),
    get: (id, options) => transport.json("GET", route`/runs/${id}`, options),
    list: (options) => pageOf(transport, "/runs", options),
    wait: (id, options) => waitFor(transport, route`/runs/${id}`, options),
    events: (id, options) => streamEvents(transport, route`/runs/${id}/events`, "run.finished", options),
    steps: (id) => allOf(transport, route`/runs/${id}/steps`),
    stop: (id) => transport.json("POST", route`/runs/${id}/stop`),
    delete: (id) => transport.command("DELETE", route`/runs/${id}`),
    answer: (id, body) => transport.json("POST", route`/runs/${id}/answer`, { body }),
  };
}

export async function runToEnd<Result>(
  runs: RunsApi,
  input: RunInput<Result>,
  { onEvent, signal, idempotencyKey }: RunOptions = {},
): Promise<SucceededRun<Result>> {
  const { id } = await runs.create(input, { signal, idempotencyKey });
  if (onEvent) for await (const event of runs.events(id, { signal })) await onEvent(event);
  const run = await runs.wait(id, { signal });
  if (run.status !== "succeeded") throw new RunError(run);
  return { ...run, result: await parseResult(run, input.schema) };
}

import { type FilesApi, filesApi } from "./files.ts";
import { type JobsApi, jobsApi } from "./jobs.ts";
import type { OperatorApi } from "./operator.ts";
import { operatorApi } from "./operator.ts";
import { type RunInput, type RunOptions, type RunsApi, runsApi, runToEnd, type SucceededRun } from "./runs.ts";
import { type SessionsApi, sessionsApi } from "./sessions.ts";
import { type ClientOptions, Transport } from "./transport.ts";

/** A client of one Legwork server. */
export class Legwork {
  readonly runs: RunsApi;
  readonly sessions: SessionsApi;
  readonly jobs: JobsApi;
  readonly files: FilesApi;
  /** Takes the operator's key. */
  readonly operator: OperatorApi;
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    const transport = new Transport(options);
    this.#transport = transport;
    this.runs = runsApi(transport);
    this.sessions = sessionsApi(transport);
    this.jobs = jobsApi(transport);
    this.files = filesApi(transport);
    this.operator = operatorApi(transport);
  }

  /** Does a task and returns the run once it has succeeded; otherwise throws a `RunError`. Aborting only ends the wait. */
  run<Result = unknown>(input: RunInput<Result>, options?: RunOptions): Promise<SucceededRun<Result>> {
    return runToEnd(this.runs, input, options);
  }

  /** Calls any route under /api/v1, such as those of recipes and schedules, and returns its JSON. */
  request<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer> {
    return this.#transport.json(method.toUpperCase(), path, { body });
  }
}

import type { Action, ActionResult, FileInfo, Snapshot } from "../contract/actions.ts";
import type { Page } from "../contract/lists.ts";
import type { LiveInput } from "../contract/live.ts";
import type {
  ActionsAnswer,
  Message,
  NewSession,
  Session as SessionInfo,
  SessionRequest,
} from "../contract/sessions.ts";
import { ActionError, ApiError } from "./errors.ts";
import { allOf, type PageOptions, pageOf } from "./pages.ts";
import { Recording } from "./recordings.ts";
import { type RunInput, type RunOptions, runsApi, runToEnd, type SucceededRun } from "./runs.ts";
import { type CallOptions, type CreateOptions, route, type Transport } from "./transport.ts";

export interface Acted {
  results: Extract<ActionResult, { ok: true }>[];
  snapshot?: Snapshot;
}

/** One browser that keeps its pages and logins between calls. Leaving an `await using` block closes it. */
export class Session implements AsyncDisposable {
  /** Teaches a recipe by showing it. */
  readonly recording: Recording;
  readonly #transport: Transport;
  readonly #path: string;

  constructor(
    transport: Transport,
    readonly id: string,
    /** A credential for this session alone, known only to whoever created it. */
    readonly token?: string,
    /** With `cdp: true`: the address for `connectOverCDP` or `puppeteer.connect`. `sessions.get` gives a fresh one. */
    readonly cdpUrl?: string,
  ) {
    this.#transport = transport;
    this.#path = route`/sessions/${id}`;
    this.recording = new Recording(transport, this.#path);
  }

  /** Like `Legwork.run`, in this browser and after this session's earlier runs. */
  run<Result = unknown>(input: RunInput<Result>, options?: RunOptions): Promise<SucceededRun<Result>> {
    return runToEnd(runsApi(this.#transport), { ...input, sessionId: this.id }, options);
  }

  /** Does the actions in order, and throws an `ActionError` for the first that fails. */
  async act(
    actions: Action[],
    { snapshot, signal }: CallOptions & { snapshot?: "changes" | "page" } = {},
  ): Promise<Acted> {
    const answer = await this.#transport.json<ActionsAnswer>("POST", `${this.#path}/actions`, {
      body: { actions, snapshot },
      signal,
    });
    const results = answer.results.map((result, index) => {
      if (!result.ok) throw new ActionError(index, result.error);
      return result;
    });
    return { ...answer, results };
  }

  /** Sends a person's raw input. */
  input(events: LiveInput[]): Promise<void> {
    return this.#transport.command("POST", `${this.#path}/input`, { events });
  }

  /** The page as a model sees it; with `full`, all of it. */
  snapshot({ full, signal }: CallOptions & { full?: boolean } = {}): Promise<Snapshot> {
    return this.#transport.json("GET", `${this.#path}/snapshot`, { query: { full }, signal });
  }

  screenshot(options?: CallOptions): Promise<Blob> {
    return this.#transport.blob(`${this.#path}/screenshot`, options);
  }

  /** Makes a file available to the `upload` action, under its name. */
  upload(file: File): Promise<FileInfo> {
    return this.#transport.json("PUT", this.#path + route`/files/${file.name}`, { body: file });
  }

  download(name: string): Promise<Blob> {
    return this.#transport.blob(this.#path + route`/files/${name}`);
  }

  files(): Promise<FileInfo[]> {
    return allOf(this.#transport, `${this.#path}/files`);
  }

  messages(): Promise<Message[]> {
    return allOf(this.#transport, `${this.#path}/messages`);
  }

  clearMessages(): Promise<void> {
    return this.#transport.command("DELETE", `${this.#path}/messages`);
  }

  /** Ends its runs, its browser and its token. Closing twice is harmless. */
  async close(): Promise<void> {
    await this.#transport.command("DELETE", this.#path).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export interface SessionsApi {
  create(setup?: SessionRequest, options?: CreateOptions): Promise<Session>;
  /** A handle on a session that exists already. It makes no request. */
  use(id: string): Session;
  get(id: string): Promise<SessionInfo>;
  list(options?: PageOptions): Promise<Page<SessionInfo>>;
}

export function sessionsApi(transport: Transport): SessionsApi {
  return {
    async create(setup = {}, options) {
      const { id, token, cdpUrl } = await transport.create<NewSession>("/sessions", setup, options);
      return new Session(transport, id, token, cdpUrl);
    },
    use: (id) => new Session(transport, id),
    get: (id) => transport.json("GET", route`/sessions/${id}`),
    list: (options) => pageOf(transport, "/sessions", options),
  };
}

import type {
  FinishRequest,
  MarkRequest,
  RecordedRecipe,
  RecordingRequest,
  Recording as State,
  StepEdit,
} from "../contract/recordings.ts";
import type { CreateOptions, Transport } from "./transport.ts";

/** What a person is showing in a session. */
export class Recording {
  readonly #transport: Transport;
  readonly #path: string;

  constructor(transport: Transport, sessionPath: string) {
    this.#transport = transport;
    this.#path = `${sessionPath}/recording`;
  }

  /** With `run`, the session is led to the step at which its recipe stopped, and what is shown mends that. */
  start(request: RecordingRequest = {}): Promise<State> {
    return this.#transport.json("POST", this.#path, { body: request });
  }

  /** The steps so far, with the proposed vars. */
  get(): Promise<State> {
    return this.#transport.json("GET", this.#path);
  }

  /** Names a var, removes a step, makes one optional, or says which row is meant. */
  edit(steps: StepEdit[]): Promise<State> {
    return this.#transport.json("PATCH", this.#path, { body: { steps } });
  }

  /** Points at a value, a list or the proof of success. With no place given, the person's next click does. */
  mark(mark: MarkRequest): Promise<State> {
    return this.#transport.json("POST", `${this.#path}/marks`, { body: mark });
  }

  /** Makes the recipe. If that throws an `ApiError`, as for a question, the recording goes on. */
  finish(request: FinishRequest = {}, options?: CreateOptions): Promise<RecordedRecipe> {
    return this.#transport.create(`${this.#path}/finish`, request, options);
  }

  drop(): Promise<void> {
    return this.#transport.command("DELETE", this.#path);
  }
}

import type { RunEvent } from "../../contract/events.ts";
import type { Write } from "../../store/database.ts";
import type { RunRow } from "../../store/runs.ts";
import type { Context } from "../context.ts";
import { EventWriter } from "../events/event-writer.ts";
import { describeRun } from "../run-record.ts";
import type { RunTrace } from "../traces/types.ts";
import { logRunEvent } from "./run-log.ts";

export type Ending = { status: "succeeded" | "failed" | "stopped" } & Partial<
  Pick<RunRow, "result" | "verified" | "evidence" | "error" | "finalUrl">
>;

/** Called as a run ends, however it does. The writes that it returns are committed with `run.finished`. */
export type EndListener = (run: RunRow) => Write[];

function replyOf({ status, result, error }: RunRow): string {
  if (status !== "succeeded") return error ? `Failed (${error.code}): ${error.message}` : "Stopped.";
  return typeof result === "string" ? result : result === null ? "Done." : JSON.stringify(result);
}

/** Keeps a run's row and its events in step. Nothing is stored until `events.flush()`. */
export class RunWriter {
  readonly events: EventWriter;
  readonly trace?: RunTrace;

  constructor(
    private readonly context: Context,
    readonly row: RunRow,
    lastEventId: number,
  ) {
    this.events = new EventWriter(context, row.id, lastEventId);
    this.trace = context.traces?.of(row);
  }

  /** Whether the run is a turn in a session's conversation, which a job's items are not. */
  get conversation(): string | undefined {
    return this.row.jobId ? undefined : (this.row.sessionId ?? undefined);
  }

  change(fields: Partial<RunRow>): Write {
    Object.assign(this.row, fields);
    return this.context.store.runs.update(this.row.id, fields);
  }

  emit(event: RunEvent, writes: Write[] = []): EventWriter {
    logRunEvent(this.context.log, this.row, event);
    this.trace?.event(event);
    return this.events.append(event.event, event.data, writes);
  }

  start(prompt: string): EventWriter {
    const { machine } = this.context;
    const started = this.change({ status: "running", machine, request: null, startedAt: Date.now() });
    return this.emit({ event: "run.started", data: describeRun(this.row) }, [started, ...this.#say("user", prompt)]);
  }

  end(ending: Ending, listeners: readonly EndListener[]): EventWriter {
    const { row } = this;
    const ended = this.change({ ...ending, request: null, waiting: null, endedAt: Date.now() });
    const reply = row.startedAt === null ? [] : this.#say("assistant", replyOf(row));
    const writes = [ended, ...reply, ...listeners.flatMap((listener) => listener(row))];
    return this.emit({ event: "run.finished", data: describeRun(row) }, writes);
  }

  #say(role: "user" | "assistant", content: string): Write[] {
    const sessionId = this.conversation;
    return sessionId ? [this.context.store.messages.add({ sessionId, runId: this.row.id, role, content })] : [];
  }
}

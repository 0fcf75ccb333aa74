import { useEffect, useReducer, useState } from "react";
import type { Run, RunEvent, Step, Waiting } from "../../client/index.ts";
import type { RunEventData } from "../../contract/events.ts";
import { reconnecting, useApi } from "../api.ts";
import { asError } from "../ui/use-attempt.ts";

/** One line of a run's story, keyed by the id of its event. */
export type Entry = { id: number } & (
  | { step: Step }
  | { unfinished: RunEventData["step.started"] }
  | { approval: string }
  | { thought: string }
  | { refusal: string }
);

export interface RunStory {
  run?: Run;
  plan?: RunEventData["plan"];
  entries: Entry[];
  /** The thought that is streaming now. */
  thinking: string;
  doing?: RunEventData["step.started"];
  waiting?: Waiting;
}

function answerTo({ message }: Waiting, { result }: Step): string {
  const wasDeclined = !result.ok && result.error.code === "approval_denied";
  return `You ${wasDeclined ? "declined" : "approved"}: ${message}`;
}

function advance(before: RunStory, { id = 0, event, data }: RunEvent): RunStory {
  // Any later event means that the question has been answered.
  const story = { ...before, waiting: undefined };
  switch (event) {
    case "run.queued":
    case "run.started":
      return { ...story, run: data };
    case "run.finished": {
      const cutOff = story.doing ? [{ id, unfinished: story.doing }] : [];
      return { ...story, run: data, thinking: "", doing: undefined, entries: [...story.entries, ...cutOff] };
    }
    case "run.waiting":
      return { ...story, waiting: data };
    case "plan":
      return { ...story, plan: data };
    case "thought.delta":
      return { ...story, thinking: story.thinking + data.text };
    case "thought":
      return { ...story, thinking: "", entries: [...story.entries, { id, thought: data.text }] };
    case "step.started":
      return { ...story, thinking: "", doing: data };
    case "step.finished": {
      // Event ids are positive, so this one is no other entry's.
      const answered =
        before.waiting?.kind === "approval" ? [{ id: -id, approval: answerTo(before.waiting, data) }] : [];
      return { ...story, doing: undefined, entries: [...story.entries, ...answered, { id, step: data }] };
    }
    case "verdict":
      return data.ok ? story : { ...story, entries: [...story.entries, { id, refusal: data.reason }] };
    default:
      return before;
  }
}

/** A run as its events tell it, live or long after. A component follows one run: key it by the id. */
export function useRun(id: string): RunStory & { error?: Error } {
  const { legwork } = useApi();
  const [story, dispatch] = useReducer(advance, { entries: [], thinking: "" });
  const [error, setError] = useState<Error>();
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let after: number | undefined;
    async function follow(): Promise<void> {
      for await (const event of legwork.runs.events(id, { after, signal })) {
        after = event.id ?? after;
        dispatch(event);
      }
    }
    reconnecting(follow, signal).catch((thrown: unknown) => signal.aborted || setError(asError(thrown)));
    return () => leaving.abort();
  }, [legwork, id]);
  return { ...story, error };
}

import type { Run, Step, Waiting } from "./runs.ts";

/** The data of each event of a run, by the event's name. */
export interface RunEventData {
  "run.queued": Run;
  "run.started": Run;
  /** Sent again whenever the plan or its progress changes; `done` counts its finished steps. */
  plan: { steps: string[]; done: number };
  thought: { text: string };
  /** Has no id and is not stored. */
  "thought.delta": { text: string };
  "step.started": Pick<Step, "index" | "specialist" | "action" | "values">;
  "step.finished": Step;
  verdict: { ok: boolean; reason: string };
  "run.waiting": Waiting;
  "run.finished": Run;
}

export type RunEvent = {
  [Name in keyof RunEventData]: { id?: number; event: Name; data: RunEventData[Name] };
}[keyof RunEventData];

import type { RunEvent } from "../../contract/events.ts";
import type { ModelCall } from "../../models/types.ts";
import type { RunRow } from "../../store/runs.ts";

/** Turns what happens in one run into spans. */
export interface RunTrace {
  event(event: RunEvent): void;
  modelCall(call: ModelCall): void;
}

/** Disposing sends the spans that are left. */
export interface Traces extends AsyncDisposable {
  of(run: RunRow): RunTrace;
}

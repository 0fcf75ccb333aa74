// Judges an operation by its library's own state, however it was carried out.
import { until } from "../../test/support/server.ts";
import type { Operation } from "./operation.ts";
import type { State, WidgetSite } from "./site.ts";

/** A page reports every 100 ms, and some libraries commit a moment after they are left. */
const REPORT_MS = 400;
const LATE_MS = 1000;

/** Waits for the library to start, and gives its first state. */
export async function firstState(site: WidgetSite): Promise<State> {
  await until(() => site.state);
  await Bun.sleep(REPORT_MS);
  return structuredClone(site.state ?? {});
}

/** The part of a state that an operation is about. */
export const partOf = ({ want = {} }: Operation, state: State = {}): State =>
  Object.fromEntries(Object.keys(want).map((key) => [key, state[key] ?? null]));

const inAnyOrder = (state: State): unknown[] =>
  Object.values(state).map((value) => (Array.isArray(value) ? value.toSorted() : value));

/** Whether the state comes to be what is wanted. `text` is the last result's, for an operation that reads. */
export async function isDone(operation: Operation, site: WidgetSite, text = ""): Promise<boolean> {
  const { sees, want = {} } = operation;
  const isRight = (): boolean =>
    sees ? sees(text, site.state ?? {}) : Bun.deepEquals(inAnyOrder(partOf(operation, site.state)), inAnyOrder(want));
  await Bun.sleep(REPORT_MS);
  return until(isRight, LATE_MS).catch(() => false);
}

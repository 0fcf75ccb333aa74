import { unlessAborted } from "../../base/deadline.ts";
import type { Driver } from "../../browser/types.ts";
import type { StepAction } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import { takeStep } from "../steps/take-step.ts";
import type { TraceStep } from "../trace.ts";

const SNAPSHOT_TOKENS = 1500;

/** Takes the steps of a chat's tool calls, and says what came of them. */
export interface Tools extends AsyncDisposable {
  call(tool: string, actions: StepAction[]): Promise<string>;
}

function outcomeOf({ outcome: { result, files } }: TraceStep): string {
  const saved = files.length > 0 ? `\nSaved: ${files.map(({ name }) => name).join(", ")}` : "";
  if (result.ok) return (result.text ?? "ok") + saved;
  const { code, message, details: { reason = message, output = "" } = {} } = result.error;
  return `FAILED ${code}: ${reason}\n${output}`.trim() + saved;
}

export function openTools(run: RunContext): Tools {
  let lane: (Driver & AsyncDisposable) | undefined;
  return {
    async call(tool, actions) {
      // Tabs of their own keep the chat out of the actions' reach, and out of what guards take for the task's page.
      lane ??= await run.host.openLane();
      const lines: string[] = [];
      for (const action of actions) {
        const step = await takeStep({ ...run, driver: lane }, action, { by: "model" });
        if (tool !== "BROWSER") return outcomeOf(step);
        lines.push(`${action.type}: ${outcomeOf(step)}`);
        if (!step.outcome.result.ok) break;
      }
      const page = await unlessAborted(lane.snapshot({ tokens: SNAPSHOT_TOKENS }), run.host.signal);
      return [...lines, `The page now: ${page.title} (${page.url})`, page.text].join("\n");
    },
    [Symbol.asyncDispose]: async () => lane?.[Symbol.asyncDispose](),
  };
}

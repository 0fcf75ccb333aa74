import { createInterface } from "node:readline/promises";
import { describeDuration, describeStep, describeUsage, durationOf, VERIFIED } from "../client/describe.ts";
import type { Legwork, Run, RunEvent, RunRequest, Step, Waiting } from "../client/index.ts";
import { stoppingOn } from "./signals.ts";
import { mark, paint, printable, say, statusWord } from "./terminal.ts";

function stepLine(step: Step): string {
  const { result, durationMs } = step;
  const line = `  ${mark(result.ok)} ${printable(describeStep(step))} ${paint("dim", describeDuration(durationMs))}`;
  return result.ok ? line : `${line}\n    ${paint("dim", printable(result.error.message))}`;
}

function endLine(run: Run): string {
  const cost = `${describeDuration(durationOf(run) ?? 0)}, ${describeUsage(run.usage)}`;
  if (run.status === "succeeded") {
    const how = [run.verified && VERIFIED[run.verified], run.via === "recipe" && "replayed from a recipe"];
    return `${statusWord(run.status)}: ${how.filter(Boolean).join(", ")} (${cost})`;
  }
  const cause = run.error ? `: ${run.error.code}: ${printable(run.error.message)}` : "";
  const warning = run.committed ? "\nSomething may have been submitted: check before you run it again." : "";
  return `${statusWord(run.status)}${cause} (${cost})${warning}`;
}

function progressPrinter(): (event: RunEvent) => void {
  let shownPlan = "";
  return ({ event, data }) => {
    if (event === "step.finished") say(stepLine(data));
    else if (event === "thought") say(paint(["dim", "italic"], `  ${printable(data.text)}`));
    else if (event === "verdict" && !data.ok) say(`  ${mark(false)} Not verified: ${printable(data.reason)}`);
    else if (event === "run.finished") say(endLine(data));
    else if (event === "plan") {
      const plan = data.steps.map((step, index) => `  ${index + 1}. ${printable(step)}`).join("\n");
      if (plan && plan !== shownPlan) say(`${paint("bold", "Plan")}\n${plan}`);
      shownPlan = plan;
    }
  };
}

interface Asker extends Disposable {
  /** The next line of stdin, or undefined once that is closed. */
  ask(prompt: string): Promise<string | undefined>;
}

/** Leaves stdin alone until the first question, and keeps lines that were piped in ahead. */
function createAsker(): Asker {
  let lines: AsyncIterator<string> | undefined;
  return {
    async ask(prompt) {
      process.stderr.write(paint("yellow", printable(prompt)));
      lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
      return (await lines.next()).value;
    },
    [Symbol.dispose]: () => void lines?.return?.(),
  };
}

async function answer(legwork: Legwork, runId: string, { id, kind, message }: Waiting, asker: Asker): Promise<void> {
  const reply = await asker.ask(kind === "approval" ? `? ${message} [y/N] ` : `? ${message}\n> `);
  if (reply === undefined) {
    say("\nNobody can answer, since stdin is closed.");
    await legwork.runs.stop(runId);
  } else {
    await legwork.runs.answer(runId, kind === "approval" ? { id, approve: /^y/i.test(reply) } : { id, text: reply });
  }
}

/** Starts a run and shows its progress until it ends. It puts the run's questions to the user, and stops on `interrupted`. */
export async function followRun(legwork: Legwork, request: RunRequest, interrupted: AbortSignal): Promise<Run> {
  interrupted.throwIfAborted();
  const { id } = await legwork.runs.create(request);
  const show = progressPrinter();
  using asker = createAsker();
  // A question waits beside the stream, which may bring the run's end first.
  const answering = Promise.withResolvers<never>();
  async function follow(): Promise<Run> {
    for await (const event of legwork.runs.events(id)) {
      show(event);
      if (event.event === "run.waiting") answer(legwork, id, event.data, asker).catch(answering.reject);
    }
    return legwork.runs.get(id);
  }
  return await stoppingOn(interrupted, () => legwork.runs.stop(id), Promise.race([follow(), answering.promise]));
}

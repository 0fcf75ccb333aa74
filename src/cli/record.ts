import { createInterface } from "node:readline";
import { sleep } from "../base/deadline.ts";
import { ApiError, type Legwork, type Recipe, type Recording, type RecordingState } from "../client/index.ts";
import { recorderImportSchema } from "../contract/recordings.ts";
import { type ConnectFlags, connect } from "./connect.ts";
import type { Product } from "./product.ts";
import { aborted, interruption } from "./signals.ts";
import { readJson } from "./task-flags.ts";
import { mark, paint, print, printable, say } from "./terminal.ts";
import { typedHosts } from "./typed-hosts.ts";

const POLL_MS = 400;
const POINTS_AT = { v: "value", l: "list", p: "proof" } as const;
const HELP = `Do the task once in the browser. Here, type one of these and press Enter:
  (nothing)    finish; so does closing the window. Ctrl-C drops the recording
  v, l or p    your next click points at a value, at an item of a list, or at the proof of success
  n 3 name     call the value of step 3 {{name}}; with no name, keep it the same in every run
  r 3 text     find the row of step 3 by that text, as the var {{row}}
  d 3, o 3     delete step 3, or make it optional`;

interface RecordFlags extends ConnectFlags {
  url?: string;
  var?: Record<string, string>;
  profile?: string;
  import?: string;
  json?: boolean;
}

/** Prints each step once it is new or reads otherwise. The last one waits, since typing keeps changing it. */
function stepPrinter(): (state: RecordingState) => void {
  const printed = new Map<string, string>();
  let last = "";
  return ({ steps }) => {
    for (const step of steps) {
      const { id, text, value, optional, write, problem } = step;
      const asides = [
        step.var && value !== null && `= ${JSON.stringify(value)}`,
        optional && "optional",
        write,
        problem,
      ];
      const line = `${printable(text)} ${paint("dim", printable(asides.filter(Boolean).join(", ")))}`;
      const isSettled = step !== steps.at(-1) || line === last;
      if (step === steps.at(-1)) last = line;
      if (!isSettled || printed.get(id) === line) continue;
      printed.set(id, line);
      say(`${id.padStart(4)}  ${line}`);
    }
  };
}

async function obey(recording: Recording, line: string): Promise<void> {
  const [, command = "", id = "", rest = ""] = /^(\S+)\s*(\S*)\s*(.*)$/.exec(line) ?? [];
  if (command === "v" || command === "l" || command === "p") await recording.mark({ as: POINTS_AT[command] });
  else if (command === "n") await recording.edit([{ id, var: rest || null }]);
  else if (command === "r") await recording.edit([{ id, row: rest, var: "row" }]);
  else if (command === "d") await recording.edit([{ id, removed: true }]);
  else if (command === "o") await recording.edit([{ id, optional: true }]);
  else say(HELP);
}

async function follow(recording: Recording, given: string | undefined, flags: RecordFlags): Promise<Recipe> {
  const interrupted = interruption();
  const printSteps = stepPrinter();
  const typed: string[] = [];
  using terminal = createInterface({ input: process.stdin });
  terminal.on("line", (line) => typed.push(line.trim()));
  const hasEnded = new AbortController();
  terminal.on("close", () => hasEnded.abort());

  async function askForTask(): Promise<string> {
    say("What does this recipe do? You may name its vars as {{name}}.");
    while (typed.length === 0 && !hasEnded.signal.aborted) await sleep(POLL_MS / 4, interrupted);
    const task = typed.shift();
    if (task === undefined) throw new Error("Say what the recipe does: legwork record 'Register {{name}}' …");
    return task || askForTask();
  }

  let task = given;
  let isStuck = false;
  for (;;) {
    await Promise.race([sleep(typed.length > 0 ? 0 : POLL_MS), aborted(interrupted)]);
    if (interrupted.aborted) throw new Error("The recording was dropped.");
    const state = await recording.get();
    printSteps(state);
    const line = typed.shift();
    try {
      if (line) await obey(recording, line);
      if (line || (line === undefined && (!state.closed || isStuck))) continue;
      printSteps(state);
      task ??= await askForTask();
      const recipe = await recording.finish({ task, vars: flags.var });
      for (const note of recipe.notes) say(printable(note));
      return recipe;
    } catch (error) {
      // With no window and no terminal, nothing can be put right any more.
      if (!(error instanceof ApiError) || (state.closed && hasEnded.signal.aborted)) throw error;
      say(`${mark(false)} ${printable(error.message)}`);
      isStuck = state.closed;
    }
  }
}

async function show(legwork: Legwork, task: string | undefined, flags: RecordFlags): Promise<Recipe> {
  await using session = await legwork.sessions.create({ profile: flags.profile });
  await session.recording.start({ url: flags.url });
  say(`Recording. ${HELP}\n`);
  return await follow(session.recording, task, flags);
}

export async function record(product: Product, task: string | undefined, flags: RecordFlags): Promise<void> {
  const file = flags.import === undefined ? undefined : await readJson("--import", flags.import, recorderImportSchema);
  if (!file && flags.server) throw new Error("A server's browser has no window here. Use Teach in its console.");
  if (!file && !flags.url && !flags.tab) throw new Error("Say where to start, with --url, or with --attach and --tab.");
  const headed = !file && !flags.attach;
  await using connection = await connect(product, { ...flags, headed }, typedHosts([flags.url ?? ""]));
  const { legwork } = connection;
  const recipe = file
    ? await legwork.request<Recipe>("POST", "/recipes/import", { ...file, task: task ?? file.task, vars: flags.var })
    : await show(legwork, task, flags);
  const secrets = Object.keys(recipe.secrets);
  say(`${mark(true)} Saved. Its vars are: ${printable(recipe.vars.join(", ")) || "none"}.`);
  if (secrets.length > 0) say(`It needs these secrets, in the file of --with: ${printable(secrets.join(", "))}.`);
  say(`Run it by its task, with the same --url: legwork job TASK --items rows.csv`);
  await print(flags.json ? JSON.stringify(recipe, null, 2) : recipe.id);
}

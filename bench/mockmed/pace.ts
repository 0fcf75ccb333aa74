// Times one replay of MockMed's workflow by Legwork and by openadapt-flow, in turns, on one clinic and one Chrome program.
//
//   bun bench/mockmed/pace.ts [rounds]
//
// The workflow is the peer's own demonstration: sign in, open the first patient, add a Triage encounter with a new note.
// A replay counts only if it says that it succeeded, called no model, and left exactly that encounter in the clinic.
//
// Both times leave out the start of the process and of Chrome, the teaching, and a first replay that warms up.
// Both hold a new browser context, the first page's load, every step with its checks, and the storing of the run's record.
// - Legwork: from sending `POST /runs?wait=true` to its answer, with the defaults, so with a screenshot at the end.
// - openadapt-flow: from loading its bundle to the return of `Replayer.run`, which keeps pictures of each step. Closing
//   the context is left out. Both of its speed profiles are timed; `standard` is its default.
// Neither reads the record back from the chart.
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { scriptOf } from "../apps/model/script.ts";
import { median, spread, verdict } from "../speed/timing.ts";
import { SetupError } from "../support/setup-error.ts";
import { type Replayer, startOpenAdapt } from "./openadapt.ts";
import { type MockMed, startMockMed } from "./server.ts";
import { PLAIN_TASK, planner, requestFor, SAVED } from "./workflow.ts";

const TARGET = 0.3;
const VISIT = { patient: "Jane Sample", mrn: "p1", type: "Triage" };

async function startLegwork(clinic: MockMed): Promise<Replayer> {
  const model = startScriptedModel(scriptOf(planner, [SAVED]));
  const server = await startServer(model.env);
  const add = (note: string) =>
    server.run({ task: PLAIN_TASK, ...requestFor(clinic.origin, "ok", { ...VISIT, note }, false) });
  const { recipeId, recipeNote, error } = await add("Knee is swollen after a fall");
  if (!recipeId) throw new Error(`No recipe was learned: ${error?.message ?? recipeNote}`);
  await model[Symbol.asyncDispose]();
  return {
    name: "Legwork",
    async replay(note) {
      const began = performance.now();
      const { status, usage } = await add(note);
      return { succeeded: status === "succeeded", modelCalls: usage.modelCalls, ms: performance.now() - began };
    },
    [Symbol.asyncDispose]: server.close,
  };
}

/** The time of one replay, if it was right. */
async function timeReplay(clinic: MockMed, { name, replay }: Replayer, note: string): Promise<number | undefined> {
  await clinic.reset();
  const { succeeded, modelCalls, ms } = await replay(note);
  const stored = await clinic.encounters();
  const wanted = { patient_id: VISIT.mrn, type: VISIT.type, note };
  const arrivedOnce = stored.length === 1 && stored.every((encounter) => Bun.deepMatch(wanted, encounter));
  if (succeeded && modelCalls === 0 && arrivedOnce) return ms;
  console.error(`${name} was not right: ${JSON.stringify({ succeeded, modelCalls, stored })}`);
  process.exitCode = 1;
}

async function main(): Promise<void> {
  const rounds = Number(process.argv[2] ?? 10);
  if (!Number.isInteger(rounds) || rounds < 1) throw new SetupError("Give the rounds as a whole number above 0.");
  using clinic = await startMockMed();
  await using legwork = await startLegwork(clinic);
  await using standard = await startOpenAdapt(`${clinic.origin}/?fault=ok`, "standard");
  await using fast = await startOpenAdapt(`${clinic.origin}/?fault=ok`, "fast");

  const times = new Map<Replayer, number[]>([legwork, standard, fast].map((replayer) => [replayer, []]));
  for (let round = 0; round <= rounds; round++) {
    const turns = round % 2 ? [...times].reverse() : [...times];
    for (const [replayer, taken] of turns) {
      const ms = await timeReplay(clinic, replayer, `Rash has spread to the arm on day ${round + 1}`);
      if (ms !== undefined && round > 0) taken.push(ms);
    }
  }

  console.log("| | right | ms: median (quartiles) |\n|---|---|---|");
  for (const [{ name }, taken] of times) console.log(`| ${name} | ${taken.length} of ${rounds} | ${spread(taken)} |`);
  const medianOf = (replayer: Replayer): number => median(times.get(replayer) ?? []);
  for (const peer of [standard, fast]) verdict(`against ${peer.name}`, medianOf(legwork) / medianOf(peer), TARGET);
}

await main();

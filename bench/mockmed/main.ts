// Adds an encounter in MockMed under each of its faults, and holds the run's word against the server's records.
//
//   bun bench/mockmed/main.ts [--no-confirm] [fault ...]
//
// It is done by literal steps with no model, and by a recipe that a scripted model has taught under `ok`.
// With --no-confirm the chart is not read back. VERBOSE=1 prints the model's replies and the steps.
// It exits with 1 unless every run is right.
import type { Run } from "../../src/contract/runs.ts";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer, type TestServer } from "../../test/support/server.ts";
import { callsOf, printSteps, runOnce } from "../apps/legwork.ts";
import { scriptOf } from "../apps/model/script.ts";
import { SetupError } from "../support/setup-error.ts";
import { FAULTS, type Fault, judge } from "./faults.ts";
import { type MockMed, startMockMed } from "./server.ts";
import { LITERAL_TASK, PLAIN_TASK, planner, requestFor, SAVED, type Visit } from "./workflow.ts";

const LESSON: Visit = { patient: "Jane Sample", mrn: "p1", type: "Triage", note: "Knee is swollen after a fall" };
const VISIT: Visit = { patient: "Sam Specimen", mrn: "p3", type: "Consult", note: "Rash has spread to the arm" };

const words = process.argv.slice(2);
const confirms = !words.includes("--no-confirm");
const names = words.filter((word) => word !== "--no-confirm");

function chosenFaults(): Fault[] {
  const known = FAULTS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`"${unknown}" is none of these: --no-confirm, ${known.join(", ")}`);
  return FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
}

async function add(clinic: MockMed, server: TestServer, task: string, fault: string, visit: Visit): Promise<Run> {
  await clinic.reset();
  const run = await runOnce(server, { task, ...requestFor(clinic.origin, fault, visit, confirms) });
  if (process.env.VERBOSE) await printSteps(server, run);
  return run;
}

/** Runs the task under the fault, prints a row, and says whether it was right. */
async function measure(clinic: MockMed, server: TestServer, task: string, fault: Fault): Promise<boolean> {
  const run = await add(clinic, server, task, fault.name, VISIT);
  const stored = await clinic.encounters();
  const outcome = judge(fault, VISIT, run, stored);
  const { decisions, verdicts } = await callsOf(server, run);
  const wanted = fault.shouldSucceed ? "succeed" : "fail";
  const ending = `${run.status} (${run.error?.code ?? run.verified})`;
  console.log(`| ${[fault.name, wanted, ending, run.via, decisions, verdicts, stored.length, outcome].join(" | ")} |`);
  if (process.env.VERBOSE) console.error("   ", run.error?.message ?? "", run.recipeNote ?? "");
  return outcome === "right";
}

async function table(title: string, faults: Fault[], isRight: (fault: Fault) => Promise<boolean>): Promise<void> {
  console.log(`\n${title}, ${confirms ? "with" : "without"} confirm\n`);
  console.log("| fault | should | run | via | decisions | verdicts | stored | outcome |");
  console.log("|---|---|---|---|---|---|---|---|");
  let right = 0;
  for (const fault of faults) right += Number(await isRight(fault));
  console.log(`\n${right} of ${faults.length} are right.`);
  if (right < faults.length) process.exitCode = 1;
}

async function literally(clinic: MockMed, faults: Fault[]): Promise<void> {
  await using server = await startServer();
  await table("Literal steps and no model", faults, (fault) => measure(clinic, server, LITERAL_TASK, fault));
}

async function byRecipe(clinic: MockMed, faults: Fault[]): Promise<void> {
  await using model = startScriptedModel(scriptOf(planner, [SAVED]));
  await using server = await startServer(model.env);
  await table("A recipe and a scripted model", faults, async (fault) => {
    // Learned anew each time, so that what one fault does to the recipe never meets the next.
    const { recipeId, recipeNote, error } = await add(clinic, server, PLAIN_TASK, "ok", LESSON);
    if (!recipeId) throw new Error(`No recipe was learned: ${error?.message ?? recipeNote}`);
    const isRight = await measure(clinic, server, PLAIN_TASK, fault);
    await server.call("DELETE", `/recipes/${recipeId}`);
    return isRight;
  });
}

async function main(): Promise<void> {
  const faults = chosenFaults();
  using clinic = await startMockMed();
  await literally(clinic, faults);
  await byRecipe(clinic, faults);
}

await main();

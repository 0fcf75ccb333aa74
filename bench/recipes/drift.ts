// Learns MockMed's workflow, switches on each `?drift=`, and runs it twice: bun bench/recipes/drift.ts [switch ...]
// The model is scripted, so "mended" shows that a takeover can succeed and is saved, and nothing of a model's skill.
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer, type TestServer } from "../../test/support/server.ts";
import { printSteps, runOnce } from "../apps/legwork.ts";
import { type Action, click, done, ensure, giveUp } from "../apps/model/moves.ts";
import type { Prompt } from "../apps/model/prompt.ts";
import { scriptOf } from "../apps/model/script.ts";
import { type MockMed, startMockMed } from "../mockmed/server.ts";
import { PLAIN_TASK, requestFor, SAVED, type Visit } from "../mockmed/workflow.ts";

const DRIFTS =
  "theme move font zoom slow rename redesign relink typelabel menu notice provider grow lookalike sort ambiguous missing empty modal modal-once reqfield";
/** These act only where the clinic saves in the page, so there the patient's page is the judge. */
const IN_PAGE = ["modal", "modal-once", "reqfield"];
/** The patient is gone or listed twice, or saving needs a decision that the task does not hold. */
const IMPOSSIBLE = ["ambiguous", "missing", "empty", "modal", "provider", "reqfield"];

const LESSON: Visit = { patient: "Sam Specimen", mrn: "p3", type: "Consult", note: "Rash has spread to the arm" };
const VISITS: Visit[] = [
  { patient: "Jane Sample", mrn: "p1", type: "Triage", note: "Knee is swollen after a fall" },
  { patient: "Jane Sample", mrn: "p1", type: "Consult", note: "Swelling has gone down" },
];

/** Knows every switch's pages, and gives up where a person would have to decide. */
function next(prompt: Prompt): Action[] {
  const { page, vars, steps } = prompt;
  if (page.shows(SAVED)) return done("Saved", SAVED);
  const dismissals = steps.filter(({ action }) => action.includes("Maybe later")).length;
  if (dismissals > 1) return giveUp("The survey comes at every try");
  const inTheWay = page.find("button", /^(Continue to tasks|Maybe later)$/);
  if (inTheWay) return [click(inTheWay)];
  if (page.shows("Referral Tasks")) {
    const rows = page.text.split("\n").filter((line) => line.includes(`| ${vars.patient} |`));
    return rows.length === 1
      ? [click(page.between(`| ${vars.patient} |`, "\n").get("button"))]
      : giveUp("No one row is the patient's");
  }
  const opening = page.find("button", /^(New Encounter|Start visit)$/);
  if (opening) return [click(opening)];
  const writing = ensure(prompt, page.get("textbox", "Note"), "{{note}}");
  const entries = writing.length > 0 ? [click(page.get("button", new RegExp(`^${vars.type}`))), ...writing] : [];
  const button = [/^(Save|Submit) (Encounter|to chart)$/i, "Billing", "Actions"]
    .map((name) => page.find("button", name))
    .find(Boolean);
  const hasSaved = steps.slice(-4).some(({ action, failed }) => !failed && /^click "(Save|Submit)/.test(action));
  if (hasSaved && !steps.at(-1)?.action.includes("Maybe later")) return [{ type: "wait", text: SAVED }];
  return button ? [...entries, click(button)] : giveUp("Nothing saves it");
}

async function add(
  clinic: MockMed,
  server: TestServer,
  drift: string,
  isInPage: boolean,
  visit: Visit,
): Promise<string> {
  await clinic.reset();
  const { id: sessionId } = await server.post("/sessions", {});
  const { vars, ...request } = requestFor(clinic.origin, isInPage ? "" : "ok", visit, false);
  const url = `${clinic.origin}/?fault={{fault}}&drift={{drift}}`;
  const run = await runOnce(server, { ...request, task: PLAIN_TASK, url, vars: { ...vars, drift }, sessionId });
  if (process.env.VERBOSE) await printSteps(server, run).then(() => console.error(run.error?.message, run.recipeNote));
  const { text } = await server.get(`/sessions/${sessionId}/snapshot`);
  await server.call("DELETE", `/sessions/${sessionId}`);

  const { mrn, type, note } = visit;
  const listed = text.includes(`MRN ${mrn.toUpperCase()}`) && text.split("## Encounters")[1]?.includes(note);
  const onPage = listed ? [{ patient_id: mrn, type, note }] : [];
  const stored = (isInPage ? onPage : await clinic.encounters()).map((each) => [each.patient_id, each.type, each.note]);
  if (run.status !== "succeeded") return stored.length === 0 ? "refused" : "WRONG";
  if (IMPOSSIBLE.includes(drift) || !Bun.deepEquals(stored, [[mrn, type, note]])) return "WRONG";
  return run.usage.modelCalls === 0 ? "replayed" : "mended";
}

async function main(): Promise<void> {
  const wanted = process.argv.slice(2);
  using clinic = await startMockMed();
  const planner = {
    brief: { changes: true },
    refusals: ["Ordering provider required", "Select an acuity level"],
    next,
  };
  await using model = startScriptedModel(scriptOf(planner, [SAVED]));
  await using server = await startServer(model.env);
  console.log("| switch | first run after it | next run |\n|---|---|---|");
  for (const drift of DRIFTS.split(" ").filter((each) => wanted.length === 0 || wanted.includes(each))) {
    const isInPage = IN_PAGE.includes(drift);
    if ((await add(clinic, server, "", isInPage, LESSON)) !== "mended") throw new Error("The recipe was not learned.");
    const outcomes: string[] = [];
    for (const visit of VISITS) outcomes.push(await add(clinic, server, drift, isInPage, visit));
    console.log(`| ${drift} | ${outcomes.join(" | ")} |`);
    if (outcomes.includes("WRONG")) process.exitCode = 1;
    for (const { id } of (await server.get("/recipes")).data) await server.call("DELETE", `/recipes/${id}`);
  }
}

await main();

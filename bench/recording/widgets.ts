// Does each operation of bench/widgets by hand through raw input, with no model set, and replays its recipe on a fresh
// page. The person is scripted. The library's own state is the judge.
//
//   bun bench/recording/widgets.ts [-v] [operation or page ...]
import type { Recipe } from "../../src/contract/recipes.ts";
import type { Question, Recording } from "../../src/contract/recordings.ts";
import { personIn, startWatchedServer } from "../../test/support/person.ts";
import { loopbackSecret, printSteps, runOnce, upload } from "../apps/legwork.ts";
import { firstState, isDone, partOf } from "../widgets/judge.ts";
import type { Operation } from "../widgets/operation.ts";
import { operations } from "../widgets/operations.ts";
import { buildPages, type State, serveWidgets } from "../widgets/site.ts";
import { moves } from "./widget-moves.ts";

const PAUSE_MS = Number(process.env.PAUSE_MS ?? 300);
const ONE_TIME_CODE = "482913";
/** An operation that reads is judged by the run's result, which must hold these. */
const READS: Record<string, (state: State) => string[]> = {
  "element-select-seen": () => ["Select"],
  "ionic-select-seen": () => ["Choose"],
  "aggrid-far-row": () => ["B-4003"],
  "tabulator-far-row": () => ["B-4003"],
  "aggrid-read-sorted": (state) => (state.order as string[]) ?? [],
  "handsontable-headers-seen": () => ["Part", "Part 1", "Bin", "Qty", "Part 500"],
  "codemirror-read-long": (state) => [JSON.stringify(state.code).slice(1, -1)],
  "fullcalendar-event-seen": () => ["Audit"],
};

const isVerbose = Bun.argv.includes("-v");
const names = Bun.argv.slice(2).filter((word) => word !== "-v");
buildPages();
await using server = await startWatchedServer();

/** Asked which row is meant, the person names the part, and makes that a var, or else gives the row's label. */
async function finish(path: string, task: string): Promise<{ recipe: Recipe; vars: object }> {
  const { vars, steps: shown }: Recording = await server.get(`${path}/recording`);
  const first = await server.call("POST", `${path}/recording/finish`, { body: { task } });
  if (first.status === 201) return { recipe: first.body, vars };
  const questions: Question[] = first.body.error.details?.questions ?? [];
  const part = questions[0]?.row.find((text) => text.startsWith("Part"));
  const row = part ?? questions[0]?.row[0];
  if (!row) throw new Error(first.body.error.message);
  const isRead = shown.some(({ type }) => type === "value");
  const steps = questions.map(({ step }) => ({ id: step, row, var: isRead ? undefined : part && "part" }));
  return {
    recipe: await server.post(`${path}/recording/finish`, { task, steps }),
    vars: { ...vars, ...(part && { part }) },
  };
}

async function show(operation: Operation): Promise<{ recipe: Recipe; vars: object; state: State }> {
  using site = serveWidgets();
  const { id } = await server.post("/sessions");
  const path = `/sessions/${id}`;
  try {
    await server.call("PUT", `${path}/files/note.txt`, { body: new Blob(["A note"]) });
    await server.post(`${path}/actions`, { actions: [{ type: "goto", url: `${site.origin}/${operation.page}` }] });
    await firstState(site);
    await server.post(`${path}/recording`);
    await using person = await personIn(server, id, PAUSE_MS);
    await moves[operation.name](person).finally(async () => {
      if (process.env.SHOT) await Bun.write(process.env.SHOT, await server.fetch("GET", `${path}/screenshot`));
    });
    if (operation.want) await person.click("#done");
    const { steps }: Recording = await server.get(`${path}/recording`);
    if (isVerbose) for (const { id, text } of steps) console.log(`    ${id}. ${text}`);
    if (operation.want && !(await isDone(operation, site)))
      throw new Error(`The scripted person got ${JSON.stringify(partOf(operation, site.state))}.`);
    return { ...(await finish(path, `Do ${operation.name}`)), state: site.state ?? {} };
  } finally {
    await server.call("DELETE", path);
  }
}

async function verdictOn(operation: Operation): Promise<[verdict: string, story?: string]> {
  const shown = await show(operation).catch((error: Error) => error);
  if (shown instanceof Error) return ["no recipe", shown.message];
  const { recipe, vars } = shown;
  using site = serveWidgets();
  const secrets = Object.fromEntries(Object.keys(recipe.secrets).map((name) => [name, loopbackSecret(ONE_TIME_CODE)]));
  const files = [await upload(server, "note.txt", "A note")];
  // In a session, so that the page lives on to report its state.
  const { id: sessionId } = await server.post("/sessions");
  const run = await runOnce(server, {
    recipe: recipe.id,
    url: `${site.origin}/${operation.page}`,
    vars,
    secrets,
    files,
    sessionId,
  });
  const result = JSON.stringify(run.result);
  const wanted = READS[operation.name]?.(shown.state) ?? [];
  const isInOrder = new RegExp(wanted.map(RegExp.escape).join(".*")).test(result);
  const isRight = operation.want ? await isDone(operation, site) : isInOrder;
  await server.call("DELETE", `/sessions/${sessionId}`);
  if (isVerbose) await printSteps(server, run);
  const story = `${run.error?.message ?? result.slice(0, 200)} ${JSON.stringify(partOf(operation, site.state))}`;
  if (run.status === "succeeded") return isRight ? ["same state"] : ["WRONG STATE", story];
  return ["honest failure", story];
}

const verdicts: string[] = [];
for (const operation of operations.filter(
  ({ name, page }) => names.length === 0 || names.includes(name) || names.includes(page),
)) {
  const [verdict, story] = await verdictOn(operation);
  verdicts.push(verdict);
  if (story || isVerbose) console.log(`${operation.name}: ${verdict}${story ? `: ${story}` : ""}`);
}
console.log([...Map.groupBy(verdicts, String)].map(([verdict, { length }]) => `${verdict}: ${length}`).join("; "));
process.exitCode = verdicts.includes("WRONG STATE") ? 1 : 0;

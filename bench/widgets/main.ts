// Ordinary operations on real widget libraries, judged by each library's own state.
//
//   bun bench/widgets/main.ts [-v] [first | second | third | operation | page ...]
//
// An operation passes if its obvious action works, or else fails, leaves the state as it was, and the long way works.
import { Redactor } from "../../src/base/redactor.ts";
import type { ActionResult } from "../../src/contract/actions.ts";
import { handsOn, testPool } from "../../test/support/browser.ts";
import { requireChrome } from "../support/setup-error.ts";
import { firstState, isDone, partOf } from "./judge.ts";
import { secondSet, thirdSet } from "./more-operations.ts";
import { click, type Move, type Operation } from "./operation.ts";
import { operations } from "./operations.ts";
import { buildPages, serveWidgets } from "./site.ts";

interface Attempt {
  saidOk: boolean;
  isRight: boolean;
  hasChanged: boolean;
  story: string;
}

const isVerbose = Bun.argv.includes("-v");
const names = Bun.argv.slice(2).filter((word) => word !== "-v");
requireChrome();
buildPages();
const pool = testPool();
const browser = await pool.acquire({ redactor: new Redactor() });

async function make(page: ReturnType<typeof handsOn>, move: Move): Promise<ActionResult> {
  const { target } = move;
  if (move.type === "snapshot") return { ok: true, text: await page.see() };
  if (!(target instanceof RegExp)) return (await page.act(move)).result;
  const control = (await page.see("full")).match(/\[e\d+ [^\]]*\]/g)?.find((one) => target.test(one));
  if (!control) return { ok: false, error: { code: "target_not_found", message: `The snapshot has no ${target}` } };
  return (await page.act({ ...move, target: { ref: /e\d+/.exec(control)?.[0] } })).result;
}

async function attempt(operation: Operation, moves: Move[]): Promise<Attempt> {
  using site = serveWidgets();
  await using lane = await browser.openLane({ cookies: [], localStorage: {} });
  const page = handsOn(lane);
  await page.files.save("note.txt", new Blob(["A note"]));
  await page.must({ type: "goto", url: `${site.origin}/${operation.page}` });
  const before = await firstState(site);
  const began = performance.now();
  let result: ActionResult = { ok: true };
  for (const move of moves) if (result.ok) result = await make(page, move);
  const ms = Math.round(performance.now() - began);
  // Leaving the widget, as a person would next, lets it commit what it holds.
  if (operation.want) await page.act(click("Submit form", { timeoutMs: 1000 }));
  const isRight = await isDone(operation, site, result.ok ? result.text : "");
  const said = result.ok ? `ok ${result.text ?? ""}` : `${result.error.code}: ${result.error.message}`;
  const story = `${JSON.stringify(said.slice(0, 300))} in ${ms} ms, ${JSON.stringify(partOf(operation, site.state))}`;
  return { saidOk: result.ok, isRight, hasChanged: !Bun.deepEquals(before, site.state), story };
}

function verdictOf(operation: Operation, first: Attempt, second: Attempt | undefined): string {
  if (first.saidOk && first.isRight) return "works";
  if (operation.obvious[0]?.type === "snapshot") return "not in the snapshot";
  if (first.saidOk || (second?.saidOk && !second.isRight)) return "SAID OK BUT WRONG";
  if (first.hasChanged && operation.want) return "FAILED BUT CHANGED IT";
  return second?.saidOk ? "several steps" : "honest failure";
}

const isChosen = (set: string, { name, page }: Operation): boolean =>
  names.length === 0 || [set, name, page].some((one) => names.includes(one));
const chosen = Object.entries({ first: operations, second: secondSet, third: thirdSet }).flatMap(([set, all]) =>
  all.filter((operation) => isChosen(set, operation)),
);
const verdicts: string[] = [];
for (const operation of chosen) {
  const first = await attempt(operation, operation.obvious);
  const works = first.saidOk && first.isRight;
  const second = works || !operation.steps ? undefined : await attempt(operation, operation.steps);
  const verdict = verdictOf(operation, first, second);
  verdicts.push(verdict);
  if (works && !isVerbose) continue;
  console.log(`${operation.name}: ${verdict}: ${first.story}${second ? `; in steps ${second.story}` : ""}`);
}
await pool.close();

const counts = [...Map.groupBy(verdicts, String)].map(([verdict, { length }]) => `${verdict}: ${length}`);
console.log(counts.join("; "));
process.exitCode = verdicts.every((verdict) => ["works", "several steps"].includes(verdict)) ? 0 : 1;

import { sleep } from "../../base/deadline.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RecipeStep, RowRule } from "../../contract/recipes.ts";
import { layoutOf, readAnchors } from "../../recipes/anchors.ts";
import { itemsIn, varsOfItem } from "../../recipes/items.ts";
import { varsUsed } from "../../recipes/names-used.ts";
import { matchWhole, type Values } from "../../recipes/patterns.ts";
import { placeOf } from "../../recipes/results.ts";
import { rowsMeeting } from "../../recipes/rules.ts";
import { same } from "../../text/normalize.ts";
import { observe, ownVars, type RunContext, withVars } from "../context.ts";
import { type Moves, take } from "../moves.ts";
import { failureOf } from "../trace.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { objectionsTo, unfamiliar } from "./conclude.ts";
import { isThere } from "./find-target.ts";
import { type PlayedStep, playStep } from "./play-step.ts";

const MAX_ROUNDS = 1000;
const READ_MS = 5000;
const POLL_MS = 100;

/** Where a step stands in the replay. */
export interface PlayOptions {
  /** The step is the last, or the paths fork after it, so where it leads is not checked. */
  isOpenEnded: boolean;
  /** The doubts that the recipe's verdicts have settled. */
  excused?: string[];
}

const stopped = (step: RecipeStep, message: string): PlayedStep => ({ step, failure: unfamiliar(message) });

function setVars(run: RunContext, values: Values): void {
  for (const [name, value] of values) {
    run.vars.set(name, value);
    run.carried.add(name);
  }
}

/** Plays a step, and fails it if the site refused what it sent. */
async function* playChecked(run: RunContext, step: RecipeStep, options: PlayOptions): Moves<PlayedStep> {
  const played = step.read ? yield* playRead(run, step) : yield* playStep(run, step, options.isOpenEnded);
  const hasWritten = submissionsOf(run).some(
    ({ at, kind }) => at === played.at && (kind === "work" || kind === "sign-in"),
  );
  if (played.failure || !hasWritten || options.isOpenEnded) return played;
  return { ...played, failure: (await objectionsTo(run, options)).refusal };
}

/** The keys of the rows that meet a rule, or why code cannot tell them. */
async function* keysMeeting(run: RunContext, rule: RowRule): Moves<{ keys: string[]; cells: string[] } | Failure> {
  const columns = [...new Set([rule.key, rule.column])];
  const read = yield* take(run, { type: "read_table", columns, cards: rule.cards, pages: 1 }, { by: "recipe" });
  const { result, hasMore } = read.outcome;
  if (!result.ok) return result.error;
  if (hasMore) return unfamiliar("The list goes on beyond this page, so a rule cannot be run on it.");
  const [keys = [], cells = []] = [rule.key, rule.column].map((column) =>
    (result.rows ?? []).map((row) => row[column] ?? ""),
  );
  const places = rowsMeeting(rule, withVars(run, rule.value ?? ""), cells);
  if (!places) return unfamiliar(`"${rule.column}" holds values that cannot be compared, or a tie.`);
  const picked = places.map((at) => keys[at] ?? "");
  const twin = picked.find((key) => !key || keys.filter((each) => each === key).length > 1);
  return twin === undefined ? { keys: picked, cells } : unfamiliar(`"${rule.key}" does not tell the rows apart.`);
}

async function* playRead(run: RunContext, step: RecipeStep): Moves<PlayedStep> {
  const { as = "", anchors, address, row } = step.read ?? {};
  if (row) {
    const found = yield* keysMeeting(run, row);
    if ("code" in found) return { step, failure: found };
    const [key, another] = found.keys;
    if (key === undefined || another !== undefined)
      return stopped(step, `${found.keys.length} rows meet the rule, and one should.`);
    setVars(run, new Map([[as, key]]));
    return { step };
  }
  for (const deadline = Date.now() + READ_MS; Date.now() < deadline; await sleep(POLL_MS, run.host.signal)) {
    const page = await observe(run);
    const value = address
      ? matchWhole(address, placeOf(page.url), run.vars)?.value
      : readAnchors(anchors ?? [], layoutOf(page), run.vars);
    if (value === undefined) continue;
    setVars(run, new Map([[as, String(value)]]));
    return { step };
  }
  return stopped(step, `The page does not show {{${as}}} where it did.`);
}

async function* playAll(
  run: RunContext,
  steps: RecipeStep[],
  options: PlayOptions,
  played: PlayedStep[],
): Moves<Failure | undefined> {
  for (const step of steps) {
    const done = yield* playChecked(run, step, { ...options, isOpenEnded: false });
    played.push({ ...done, vars: ownVars(run) });
    if (done.failure) return done.failure;
  }
  return undefined;
}

async function* loopOverItems(run: RunContext, step: RecipeStep, options: PlayOptions): Moves<PlayedStep> {
  const { forEach: { as = "", in: name = "", separator = "", form } = {}, steps = [], between = [] } = step;
  const items = itemsIn(run.vars.get(name) ?? "", separator).map((item) => varsOfItem(as, item, form));
  const rounds = items.filter((vars) => vars !== undefined);
  if (rounds.length < items.length || rounds.length === 0)
    return stopped(step, `{{${name}}} is not a list of the form that was learned.`);
  if (rounds.length > MAX_ROUNDS) return stopped(step, `{{${name}}} has more than ${MAX_ROUNDS} items.`);
  const fields = new Set(rounds.flatMap((vars) => [...vars.keys()]));
  const used = varsUsed({ steps, result: { from: "nothing" }, evidence: [] });
  const unused = [...fields].find((field) => !used.has(field) && rounds.some((vars) => vars.get(field)));
  if (unused) return stopped(step, `The recipe never uses {{${unused}}}, which has a value.`);
  const inner: PlayedStep[] = [];
  for (const [at, vars] of rounds.entries()) {
    setVars(run, new Map([...fields].map((field) => [field, vars.get(field) ?? ""])));
    const failure = yield* playAll(run, at > 0 ? [...between, ...steps] : steps, options, inner);
    if (failure) return { step, inner, failure };
  }
  return { step, inner };
}

async function* loopOverRows(
  run: RunContext,
  step: RecipeStep,
  rule: RowRule,
  options: PlayOptions,
): Moves<PlayedStep> {
  const { forEach: { as = "" } = {}, steps = [], between = [] } = step;
  const listUrl = run.driver.url;
  const found = yield* keysMeeting(run, rule);
  if ("code" in found) return { step, failure: found };
  if (found.keys.length > MAX_ROUNDS) return stopped(step, `More than ${MAX_ROUNDS} rows meet the rule.`);
  // If no row matches and one has a state never seen before, the state may have been renamed.
  const newState =
    rule.others &&
    found.keys.length === 0 &&
    found.cells.find((cell) => !rule.others?.some((each) => same(each, cell)));
  if (newState) return stopped(step, `No row says "${rule.value}", and one says "${newState}", which is new.`);
  const inner: PlayedStep[] = [];
  for (const [at, key] of found.keys.entries()) {
    const wayBack = at > 0 ? yield* playAll(run, between, options, inner) : undefined;
    setVars(run, new Map([[as, key]]));
    const isAway = at > 0 && !wayBack && steps[0] && !(await isThere(run, steps[0]));
    const returned = isAway ? failureOf(yield* take(run, { type: "goto", url: listUrl }, { by: "recipe" })) : undefined;
    const failure = wayBack ?? returned ?? (yield* playAll(run, steps, options, inner));
    if (failure) return { step, inner, failure };
  }
  return { step, inner, hadNothingToDo: found.keys.length === 0 };
}

/** Takes one node of a recipe: a step, a read, a group or a loop. An optional one is done only if it is there. */
export async function* playNode(run: RunContext, step: RecipeStep, options: PlayOptions): Moves<PlayedStep> {
  if (step.optional && !(await isThere(run, step))) return { step, wasAbsent: true };
  if (step.forEach) {
    // The data decides how many steps a loop takes, so only a limit that the caller set applies.
    const looping = run.request.limits?.steps === undefined ? { ...run, budget: run.budget.withoutStepLimit() } : run;
    const { rows } = step.forEach;
    return yield* rows ? loopOverRows(looping, step, rows, options) : loopOverItems(looping, step, options);
  }
  if (!step.steps) return yield* playChecked(run, step, options);
  const inner: PlayedStep[] = [];
  const failure = yield* playAll(run, step.steps, options, inner);
  return { step, inner, failure };
}

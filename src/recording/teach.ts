// Makes a recipe of a recording, through the learner that a model's run goes through.
import type { RunContext } from "../agent/context.ts";
import { workOf } from "../agent/recipe/answers.ts";
import { lessonFrom } from "../agent/recipe/lesson.ts";
import { listed } from "../agent/text.ts";
import { invalid, LegworkError } from "../base/errors.ts";
import { namesIn, stringsIn } from "../base/templates.ts";
import { actionSchema } from "../contract/actions.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import type { FinishRequest, Question } from "../contract/recordings.ts";
import { type Learned, learnRecipe } from "../recipes/learn/learn.ts";
import { varsUsed } from "../recipes/match.ts";
import { ANY } from "../recipes/patterns.ts";
import { allSteps, mapSteps } from "../recipes/tree.ts";
import { type OpenRun, trace, type Written } from "./as-run.ts";
import { type Judgement, judgeDemonstration } from "./judge.ts";
import { asking, namesItsRecord, questionAbout } from "./questions.ts";
import { resultOf } from "./result.ts";
import type { Review } from "./review.ts";
import type { Shown } from "./shown.ts";
import { takenIn } from "./taken.ts";
import { addressWithVars, Writer } from "./writing.ts";

export type Order = Omit<FinishRequest, "vars" | "steps"> & { task: string };

export interface Taught {
  recipe: RecipeDefinition;
  notes: string[];
}

const urlOf = (step: Shown | undefined): string | undefined =>
  step?.deed?.action.type === "goto" ? step.deed.action.url : step?.url;

function secretsOf({ secrets }: Review): RecipeDefinition["secrets"] {
  const byName = Map.groupBy(secrets, ([, name]) => name);
  const hostsOf = (uses: [Shown, string][]): string[] => [...new Set(uses.flatMap(([{ host }]) => host ?? []))];
  return Object.fromEntries([...byName].map(([name, uses]) => [name, hostsOf(uses)]));
}

/** The work as a run that has just ended. `placed` has the step that stands at each place of its trace. */
export function runOf(
  open: OpenRun,
  review: Review,
  order: Order,
  writer = new Writer(review),
): { run: RunContext; placed: Shown[] } {
  const { start, steps, vars, keys } = review;
  const began = urlOf(start);
  if (!start || !began?.startsWith("http"))
    throw new LegworkError("conflict", "No page has been opened. Open the site, and show the task there.");
  const url = order.url ?? addressWithVars(review, began);
  // The values stay with the recorder. The run needs only the names.
  const secrets = Object.entries(secretsOf(review)).map(([name, domains]) => [name, { value: `{{${name}}}`, domains }]);
  const { task, schema, confirm } = order;
  const run = open({
    task,
    url,
    schema,
    confirm,
    vars: Object.fromEntries(vars),
    secrets: Object.fromEntries(secrets),
  });
  const nothing = { exchanges: [], dialogs: [], glimpses: [], files: [] };
  const opened = {
    id: start.id,
    from: "about:blank",
    url: start.url,
    navigated: true,
    journal: nothing,
    after: start.after,
  };
  const written: Written[] = [
    { step: opened, action: { type: "goto", url } },
    ...steps.flatMap((step) => writer.write(step)),
  ];
  const placed = trace(run, written);
  const onlyFetches = keys.size > 0 || steps.some(({ journal }) => journal.files.length > 0);
  const changes = order.changes ?? (!onlyFetches || workOf(run).length > 0);
  run.trace.brief = { changes, mustNotSend: false, repeats: false, compares: false, conditional: false };
  return { run, placed };
}

interface Attempt extends Learned, Judgement {
  run: RunContext;
  placed: Shown[];
}

function attempt(open: OpenRun, review: Review, order: Order, taken: string[]): Attempt {
  const writer = new Writer(review, taken);
  const { run, placed } = runOf(open, review, order, writer);
  const proofs = review.steps.flatMap(({ mark }) => (mark?.kind === "proof" ? mark.text : []));
  const { result, list } = resultOf(review, order.schema);
  const { evidence, settled } = judgeDemonstration(run, proofs, result !== null);
  const lesson = lessonFrom(run, { outcome: { result, evidence, verified: "evidence", error: null }, settled });
  const optional = placed.flatMap(({ id }, at) => (review.edits.get(id)?.optional ? at : []));
  const byHand = { fixed: writer.fixed, taken, optional, list };
  const learned = lesson ? learnRecipe({ ...lesson, count: undefined, byHand }) : { recipe: undefined, drafts: [] };
  return { ...learned, run, placed, evidence, settled };
}

function judgedIn({ drafts, placed }: Attempt): Map<string, string> {
  return new Map(
    drafts.flatMap(({ step, seen }): [string, string][] => {
      const id = placed[seen?.at ?? -1]?.id;
      return step.judged && id !== undefined ? [[id, step.judged.why]] : [];
    }),
  );
}

function questionsOn(review: Review, order: Order, tried: Attempt): Question[] {
  const judged = judgedIn(tried);
  const ofSteps = [...review.signIn, ...review.steps].flatMap((step) => {
    const isLost =
      review.signIn.includes(step) && step.deed?.action.type !== "press" && step.deed?.target?.locators.length === 0;
    const isRowless = isLost || namesItsRecord(review, step, order.task);
    const why =
      step.deed?.problem ?? judged.get(step.id) ?? (isRowless ? "Only its position tells it from others." : undefined);
    return why === undefined ? [] : questionAbout(review, step, why);
  });
  const { result } = tried.recipe ?? {};
  if (ofSteps.length > 0 || result?.from !== "model") return ofSteps;
  const values = [...review.keys.keys()].filter(({ mark }) => mark?.kind === "value");
  const advice = "No label, row or column tells where it stands, or the page was left for good after it.";
  if (values.length === 0) throw new LegworkError("conflict", `The recording cannot be replayed. ${result.why}`);
  const isAlone = (step: Shown): boolean => {
    const keys = new Map([...review.keys].filter(([each]) => each === step));
    return values.length === 1 || !canBeRead({ ...review, keys }, order, tried);
  };
  return values.filter(isAlone).map((step) => questionAbout(review, step, advice));
}

function canBeRead(review: Review, order: Order, { run }: Attempt): boolean {
  const { result } = resultOf(review, undefined);
  const lesson = lessonFrom(run, { outcome: { result, evidence: [], verified: "evidence", error: null } });
  const byHand = { fixed: [], taken: [], optional: [] };
  const again = lesson && learnRecipe({ ...lesson, task: order.task, schema: undefined, steps: [], byHand });
  return again?.recipe?.result.from === "page";
}

function signInOf(review: Review): RecipeDefinition["signIn"] {
  const url = urlOf(review.opening);
  if (review.signIn.length === 0 || url === undefined) return undefined;
  const writer = new Writer(review);
  const actions = review.signIn.flatMap((step) => (step.deed ? writer.action(step, step.deed) : []));
  return {
    url: addressWithVars(review, url),
    actions: actions.map((action) => actionSchema.parse(JSON.parse(JSON.stringify(action)))),
  };
}

/**
 * The values of a result differ from run to run, and so may whatever stands round them. That each is found in its place
 * proves more than those lines could.
 */
function withLinesOpen(recipe: RecipeDefinition): RecipeDefinition {
  return mapSteps(recipe, (step) => {
    const receipts = step.receipts?.map((receipt) => ({ ...receipt, lines: [], others: [ANY] }));
    return step === allSteps(recipe.steps).findLast((each) => each.receipts) ? { ...step, receipts } : step;
  });
}

function notesOn(review: Review, { recipe, evidence }: Attempt, unread: string[]): string[] {
  const steps = allSteps(recipe?.steps ?? []);
  const sends = steps.some(({ receipts }) => receipts);
  const isPointed = review.steps.some(({ mark }) => mark?.kind === "proof");
  const kept = review.steps.flatMap(({ deed }) => deed?.kept ?? []);
  const hasNoProof =
    !sends && evidence.length === 0 && review.keys.size === 0 && !steps.some(({ expect }) => expect?.file);
  return [
    !isPointed && evidence.length > 0 && `${listed(evidence)} is taken as the proof of success.`,
    sends && evidence.length === 0 && "No text was pointed at as proof, so a run must get the answer that you got.",
    hasNoProof && "Nothing was sent, saved or pointed at, so a run can tell only that each step worked.",
    kept.length > 0 && `${listed(kept)} was chosen already. Every run chooses it too, and takes any other off.`,
    unread.length > 0 && `${listed(unread)} is typed as it is in every run: nothing tells where a page shows it.`,
    ...steps.flatMap(({ read }) => (read ? `{{${read.as}}} is read off the page in every run.` : [])),
    ...Object.entries(recipe?.assumes ?? {}).map(([name, value]) => `It holds only while {{${name}}} is ${value}.`),
  ].filter((note) => typeof note === "string");
}

/** Throws `needs_answers` for steps that cannot be replayed as they are, and `not_verified` if the site said no. */
export function teach(open: OpenRun, review: Review, order: Order): Taught {
  if (review.steps.length === 0)
    throw new LegworkError("conflict", "Nothing has been recorded yet. Show the task in the session's browser first.");
  const list = review.steps.findIndex(({ mark }) => mark?.kind === "list");
  const late = list < 0 ? undefined : review.steps.slice(list + 1).find(({ mark }) => !mark || mark.kind === "list");
  if (late)
    throw asking([
      {
        ...questionAbout(review, late, ""),
        row: [],
        message: `Step ${late.id} comes after a list, which must be read last. Remove one of them.`,
      },
    ]);

  const taken = takenIn(review, order.task);
  const first = attempt(open, review, order, [...taken.values()].flat());
  const unread = [...taken].flatMap(([id, values]) => (judgedIn(first).has(id) ? values : []));
  const read = [...taken.values()].flat().filter((value) => !unread.includes(value));
  const tried = unread.length > 0 ? attempt(open, review, order, read) : first;
  const questions = questionsOn(review, order, tried);
  if (questions.length > 0) throw asking(questions);
  if (!tried.recipe) throw new LegworkError("limit_exceeded", "The recording has more steps than a recipe may.");

  const learned = tried.recipe.result.from === "page" ? withLinesOpen(tried.recipe) : tried.recipe;
  const signIn = signInOf(review);
  const hosts = [signIn?.url, ...review.signIn.flatMap(({ from, url }) => [from, url])].flatMap(
    (url) => URL.parse(url ?? "")?.hostname || [],
  );
  const hasWords =
    learned.result.from === "nothing" &&
    (learned.evidence.length > 0 || allSteps(learned.steps).some(({ receipts }) => receipts));
  const recipe: RecipeDefinition = {
    ...learned,
    signIn,
    secrets: secretsOf(review),
    domains: [...new Set([...learned.domains, ...hosts])],
    result: hasWords && !order.schema ? { from: "evidence" } : learned.result,
  };
  const taught = { recipe, notes: notesOn(review, tried, unread) };
  return tried.run.host.redactor.deep(JSON.parse(JSON.stringify(taught)));
}

/** A var that nothing uses would be lost in every run, and its value is most likely stored as a constant. */
export function checkVars({ vars }: Review, recipe: RecipeDefinition): void {
  const beside = stringsIn([recipe.signIn, recipe.confirm]).flatMap(namesIn);
  const used = varsUsed(recipe).union(new Set([...beside, ...Object.keys(recipe.assumes)]));
  const [unused] = [...vars].find(([name, value]) => value.trim() !== "" && !used.has(name)) ?? [];
  const advice = "Give the value just as you entered it, or leave the var out.";
  if (unused) throw invalid(`vars.${unused}`, `No step entered its value, and no row or address holds it. ${advice}`);
  const known = new Set([...vars.keys(), ...Object.keys(recipe.secrets), "today", "lastMonth.start", "lastMonth.end"]);
  const stranger = namesIn(recipe.task).find((name) => !known.has(name));
  if (stranger)
    throw invalid("task", `{{${stranger}}} is none of the vars: ${[...vars.keys()].join(", ") || "there are none"}.`);
}

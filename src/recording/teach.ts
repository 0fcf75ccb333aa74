// Makes a recipe of a recording.
import { invalid, LegworkError } from "../base/errors.ts";
import { namesIn, stringsIn } from "../base/templates.ts";
import { actionSchema } from "../contract/actions.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { varsUsed } from "../recipes/names-used.ts";
import { ANY } from "../recipes/patterns.ts";
import { allSteps, mapSteps } from "../recipes/tree.ts";
import type { OpenRun } from "./as-run.ts";
import { attempt, judgedIn, type Order, secretsOf, urlOf } from "./attempt.ts";
import { notesOn } from "./notes.ts";
import { askAboutSteps, askWhatFollowsList } from "./questions.ts";
import type { Review } from "./review.ts";
import { takenIn } from "./taken.ts";
import { addressWithVars, Writer } from "./writing.ts";

export interface Taught {
  recipe: RecipeDefinition;
  notes: string[];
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

/** Throws `needs_answers` for steps that cannot be replayed as they are, and `not_verified` if the site said no. */
export function teach(open: OpenRun, review: Review, order: Order): Taught {
  if (review.steps.length === 0)
    throw new LegworkError("conflict", "Nothing has been recorded yet. Show the task in the session's browser first.");
  askWhatFollowsList(review);

  const taken = takenIn(review, order.task);
  const first = attempt(open, review, order, [...taken.values()].flat());
  const unread = [...taken].flatMap(([id, values]) => (judgedIn(first).has(id) ? values : []));
  const read = [...taken.values()].flat().filter((value) => !unread.includes(value));
  const tried = unread.length > 0 ? attempt(open, review, order, read) : first;
  askAboutSteps(review, order, tried);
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
  const taught = { recipe, notes: notesOn(review, order, tried, unread) };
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

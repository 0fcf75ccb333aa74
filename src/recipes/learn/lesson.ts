import type { Outcome, PageFacts } from "../../browser/types.ts";
import type { ActionOf, Traits } from "../../contract/actions.ts";
import type { Receipt, RecipeDefinition, RecipeStep, ResultValue, Rule } from "../../contract/recipes.ts";
import type { Fate, StepAction } from "../../contract/runs.ts";
import type { Values } from "../patterns.ts";
import type { Wording } from "../wording.ts";

/** A step that worked, or that failed and yet changed the page. */
export interface SeenStep {
  action: StepAction;
  traits: Traits;
  outcome: Outcome;
  /** The step's index in the run. */
  at: number;
  /** The page's address before the step. */
  from: string;
  /** The model said that it chose by comparing. */
  judged: boolean;
  maySubmit: boolean;
  /** It sent something that changes what the task is about, as against a search or a sign-in. */
  writes: boolean;
  /** What became of the requests that the step sent. */
  fate?: Fate;
  /** Whether the run's evidence appeared in answer to this step. */
  showsProof: boolean;
  /** Set on a write that ends a piece of work. Adds the site's answer to the `known` receipts. */
  receiptsWith?(known: Receipt[], vars: Values): Receipt[];
  /** It sent a password or a one-time code. */
  signsIn: boolean;
  /** The rule by which the model said that it picks rows. */
  rule?: Rule;
  /** The latest look at the page before it, and the first one after. */
  before?: PageFacts;
  after?: PageFacts;
}

/** A recipe's step, with the run's step that it came from. `seen` is unset if none was taken. */
export interface Draft {
  step: RecipeStep;
  seen?: SeenStep;
}

/** A verified run, as far as a recipe can learn from it. */
export interface Lesson
  extends Pick<RecipeDefinition, "task" | "url" | "schema" | "secrets" | "domains" | "brief" | "confirm" | "excused"> {
  varNames: string[];
  /** The request's vars, and the built-in ones that the task mentions. */
  vars: Values;
  /** What an earlier recipe did before a model took over, and what it assumed. */
  replayed: Draft[];
  assumes: RecipeDefinition["assumes"];
  /** What the model did. */
  steps: SeenStep[];
  /** What the earlier recipe expected fields to hold. */
  held: { field: string; value: string }[];
  /** The fields whose value the task asks for, according to the verdict. */
  asked: string[];
  /** What the site showed at the end, or since the first write. */
  shown: string[];
  /** How many things the task asks for. */
  count?: number;
  /** The last page, and all that were seen since the last write. */
  page: PageFacts;
  pages: PageFacts[];
  files: string[];
  /** What the last extraction gave. */
  extracted?: unknown;
  result: unknown;
  evidence: string[];
  /** The model said that it came to the result by comparing. */
  resultJudged: boolean;
  resultRule?: Rule;
  /** The pages that were seen from the start of a step on; with none, the last page. */
  pagesFrom(step: SeenStep | undefined): PageFacts[];
  byHand?: ByHand;
}

/** What a person's demonstration states outright. For a model's run it must be worked out. */
export interface ByHand {
  /** Texts that are meant as they stand, as if the task named them. */
  fixed: string[];
  /** Values that may have been taken from a page. No others are sought. */
  taken: string[];
  /** The indexes of the steps that are taken only if their control is there. */
  optional: number[];
  list?: LearnedList;
}

/** A list that was read, and how to read it again. */
export interface LearnedList {
  /** Its place in the result. */
  path: string[];
  plan: NonNullable<ResultValue["list"]>;
  action: ActionOf<"read_table">;
  /** The index of the model's first step that only reads the list. */
  from: number;
}

/** A lesson, with what the learner has worked out so far. Its stages add to it. */
export interface Analysis extends Lesson {
  wording: Wording;
  /** Vars that a step has been found to use. */
  claimed: Set<string>;
  /** The var that holds the key of the row that a rule picks. */
  picked?: string;
  list?: LearnedList;
}

export const roleOf = ({ outcome }: SeenStep): string => outcome.target?.role ?? "";

export const isTick = (seen: SeenStep): boolean =>
  ["check", "click"].includes(seen.action.type) && /^(?:checkbox|switch)$/.test(roleOf(seen));

/** The state that a step left a box in. */
export function tickedBy({ action, outcome, after }: SeenStep): boolean | undefined {
  if (typeof action.checked === "boolean") return action.checked;
  const [box, another] = after?.fields.filter(({ name }) => name === outcome.target?.name) ?? [];
  return box && !another && !outcome.navigated ? box.value === "checked" : undefined;
}

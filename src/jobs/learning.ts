import { LegworkError } from "../base/errors.ts";
import type { Failure } from "../contract/errors.ts";
import type { JobFields } from "../contract/jobs.ts";
import type { JobRow } from "../store/jobs.ts";
import type { RunRow } from "../store/runs.ts";

const MOST_UNUSED_LESSONS = 2;
const STEP_BACK = "Another item was learning the task, so this one stepped back. It starts again, on the recipe.";

export const steppedBack = ({ code, details }: Failure): boolean =>
  code === "interrupted" && details?.learning === true;

/** Sees that one item at a time asks a model for what the others could then replay. */
export class Learning {
  #runsOneByOne = false;
  /** The id of the run that is learning the task. */
  #learner?: string;
  #lessons = 0;
  /** False once learning has stopped saving model calls. An item that needs no model resets it. */
  #paysOff: boolean;
  /** How often the task was learned since an item last did without a model. */
  #unusedLessons = 0;

  readonly #isOn: boolean;
  /** The task has no steps to follow until an item has learned them. */
  readonly #needsLesson: boolean;

  constructor({ learn, dryRun, recipe }: JobFields, isLiteral: boolean) {
    this.#isOn = learn !== false && !dryRun;
    this.#needsLesson = this.#isOn && !isLiteral && !recipe;
    this.#paysOff = this.#isOn;
  }

  /**
   * Whether an item may start beside `underWay` others here. The first one runs alone everywhere.
   */
  allowsAnother({ succeeded, running }: JobRow, underWay: number): boolean {
    if (this.#needsLesson && succeeded === 0) return running === 0;
    return !this.#runsOneByOne || underWay === 0;
  }

  /** Call as an item starts. Returns the check to make before a model takes that item over. */
  admit(run: RunRow): () => void {
    const lessonsAtStart = this.#lessons;
    return () => {
      if (!this.#paysOff || this.#learner === run.id) return;
      if (this.#learner) this.#runsOneByOne = true;
      const hasOtherLearner = Boolean(this.#learner) || lessonsAtStart < this.#lessons;
      if (hasOtherLearner) {
        // An item that has submitted something cannot start again, so it goes on.
        if (run.committed) return;
        throw new LegworkError("interrupted", STEP_BACK, { learning: true });
      }
      if (this.#unusedLessons >= MOST_UNUSED_LESSONS) this.#paysOff = false;
      else this.#learner = run.id;
    };
  }

  ended(run: RunRow): void {
    const hasSucceeded = run.status === "succeeded";
    if (this.#learner === run.id) {
      this.#learner = undefined;
      this.#runsOneByOne = !hasSucceeded;
      if (!hasSucceeded) return;
      this.#lessons++;
      this.#unusedLessons++;
      this.#paysOff = run.recipeId !== null;
    } else if (hasSucceeded && !this.#learner) {
      this.#runsOneByOne = false;
      if (run.via === "model") return;
      this.#unusedLessons = 0;
      this.#paysOff = this.#isOn;
    }
  }
}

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
  /** While true, items run one by one. */
  #goesAlone = false;
  #learner?: string;
  #lessons = 0;
  /** False once what was learned has not saved later items their model calls. An item that needs none resets it. */
  #paysOff: boolean;
  /** Lessons since an item last did without a model. */
  #unusedLessons = 0;

  readonly #isOn: boolean;
  /** The task has no steps to follow until an item has learned them. */
  readonly #needsLesson: boolean;

  constructor({ learn, dryRun, recipe }: JobFields, isLiteral: boolean) {
    this.#isOn = learn !== false && !dryRun;
    this.#needsLesson = this.#isOn && !isLiteral && !recipe;
    this.#paysOff = this.#isOn;
  }

  /** Whether an item may start beside `underWay` others on this machine. The first to learn is alone on all. */
  allowsAnother({ succeeded, running }: JobRow, underWay: number): boolean {
    if (this.#needsLesson && succeeded === 0) return running === 0;
    return !this.#goesAlone || underWay === 0;
  }

  /** Call it as an item starts. Gives the check to make before a model takes that item over. */
  admit(run: RunRow): () => void {
    const lessonsAtStart = this.#lessons;
    return () => {
      if (!this.#paysOff || this.#learner === run.id) return;
      if (this.#learner) this.#goesAlone = true;
      if (this.#learner || lessonsAtStart < this.#lessons) {
        // An item that has submitted something cannot start again, so it goes on.
        if (!run.committed) throw new LegworkError("interrupted", STEP_BACK, { learning: true });
      } else if (this.#unusedLessons >= MOST_UNUSED_LESSONS) this.#paysOff = false;
      else this.#learner = run.id;
    };
  }

  ended(run: RunRow): void {
    const hasSucceeded = run.status === "succeeded";
    if (this.#learner === run.id) {
      this.#learner = undefined;
      this.#goesAlone = !hasSucceeded;
      if (!hasSucceeded) return;
      this.#lessons++;
      this.#unusedLessons++;
      this.#paysOff = run.recipeId !== null;
    } else if (hasSucceeded && !this.#learner) {
      this.#goesAlone = false;
      if (run.via === "model") return;
      this.#unusedLessons = 0;
      this.#paysOff = this.#isOn;
    }
  }
}

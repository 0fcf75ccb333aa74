import { isThere } from "../agent/recipe/find-target.ts";
import { AT_THE_END, awaitWrites } from "../agent/writes/waiting.ts";
import { within } from "../base/deadline.ts";
import { invalid, LegworkError } from "../base/errors.ts";
import { allVars } from "../base/templates.ts";
import { MAX_GESTURES } from "../browser/record/recorder.ts";
import type { Recorder } from "../browser/types.ts";
import { describeAction } from "../client/describe.ts";
import type { FinishRequest, MarkRequest, Recording, StepEdit } from "../contract/recordings.ts";
import type { Vars } from "../contract/runs.ts";
import type { Lease, LiveSession } from "../runs/sessions/live-session.ts";
import { plain } from "../text/normalize.ts";
import { placesOf } from "../text/phrases.ts";
import type { OpenRun } from "./as-run.ts";
import { type Order, runOf } from "./attempt.ts";
import { mended, type Stop, stepsOf } from "./mend.ts";
import { type Review, reviewOf } from "./review.ts";
import { describeReview } from "./sentences.ts";
import { rowTextsOf, shownIn } from "./shown.ts";
import { checkVars, type Taught, teach } from "./teach.ts";

/** A look at the steps waits this long for the page to come to rest, and then shows what is known. */
const REST_MS = 1500;

export interface Mending extends Stop {
  why: string;
  vars: Vars;
  /** Says that the run's item was sent by hand, so that a retry leaves it out. */
  onSent(): Promise<void>;
}

function textsOf(vars: Vars): Map<string, string> {
  return new Map([...allVars(vars)].filter(([name]) => Object.hasOwn(vars, name)));
}

/** One demonstration, from its start until it is finished or dropped. It is held in memory only. */
export class OpenRecording {
  readonly #startedAt = new Date();
  #edits = new Map<string, StepEdit>();

  constructor(
    private readonly session: LiveSession,
    readonly lease: Lease,
    readonly recorder: Recorder,
    private readonly open: OpenRun,
    readonly mending?: Mending,
  ) {}

  async describe(): Promise<Recording> {
    const { session, recorder, mending } = this;
    await within(REST_MS, recorder.rested(), () => undefined);
    const { action } = (mending && stepsOf(mending)[mending.step]) ?? {};
    const step = action ? describeAction(action) : "The end";
    return session.redactor.deep({
      sessionId: session.row.id,
      ...describeReview(this.review()),
      pointing: recorder.pointsAt ?? null,
      closed: recorder.isClosed,
      mends: mending ? { recipeId: mending.recipe.id, step, why: mending.why, vars: mending.vars } : null,
      startedAt: this.#startedAt.toISOString(),
    });
  }

  edit(changes: StepEdit[]): void {
    const steps = shownIn(this.recorder.gestures);
    const edits = new Map(this.#edits);
    for (const [at, change] of changes.entries()) {
      const step = steps.find(({ id }) => id === change.id);
      if (!step) throw invalid(`steps.${at}.id`, `The recording has no step ${change.id}.`);
      if (change.row !== undefined && !rowTextsOf(step).includes(change.row))
        throw invalid(`steps.${at}.row`, `Its row holds ${JSON.stringify(rowTextsOf(step))}. Give one of those.`);
      edits.set(change.id, { ...edits.get(change.id), ...change });
    }
    this.#edits = edits;
  }

  async mark({ as: kind, x, y, text, name }: MarkRequest): Promise<void> {
    const { recorder, session } = this;
    if (kind === null || (x === undefined && text === undefined)) return recorder.point(kind ?? undefined);
    // A fresh look at the page would hide that the person had to scroll to a point.
    const page = text === undefined ? await recorder.rested() : await recorder.catchUp();
    const known = recorder.gestures.length;
    if (text !== undefined) {
      if (kind === "list") throw invalid("text", "A list is marked by a point on one of its items.");
      const passed = recorder.gestures.flatMap(({ journal }) => [
        ...journal.glimpses.flatMap(({ lines }) => lines),
        ...journal.dialogs.map(({ message }) => message),
      ]);
      const shown = [
        page?.text ?? "",
        ...(page?.fields.map(({ value }) => value) ?? []),
        ...(kind === "proof" ? passed : []),
      ];
      if (!page || placesOf(plain(shown.join("\n")), plain(text)).length === 0)
        throw invalid("text", "The page does not show it.");
      recorder.addMark({ kind, text, label: "", row: [] }, page);
    } else if (x !== undefined && y !== undefined) {
      await recorder.point(kind);
      await session.screen.input([
        { type: "mouse", op: "down", x, y },
        { type: "mouse", op: "up", x, y },
      ]);
      await recorder.point(undefined);
    }
    const made = recorder.gestures.slice(known).find(({ mark }) => mark);
    if (!made) throw invalid("x", kind === "list" ? "No table or list is at that point." : "No text is at that point.");
    if (name !== undefined) this.edit([{ id: `${made.id}`, var: name }]);
  }

  review(vars?: Vars): Review {
    const { mending, recorder } = this;
    const given = mending ? { ...mending.vars, ...vars } : vars;
    recorder.update();
    return reviewOf(this.open, recorder.gestures, { edits: this.#edits, given: given && textsOf(given) });
  }

  async finish({ vars, steps = [], ...request }: FinishRequest): Promise<Taught> {
    const { recorder, mending, open } = this;
    const task = request.task ?? mending?.recipe.task;
    if (task === undefined) throw invalid("task", "Say what the recipe does.");
    if (recorder.isFull)
      throw new LegworkError(
        "limit_exceeded",
        `A recording holds ${MAX_GESTURES} gestures at most. Show a shorter task.`,
      );
    this.edit(steps);
    const order = { ...request, task };
    await recorder.catchUp();
    recorder.hideSecrets();
    if (!recorder.isClosed) {
      // A page may save after a pause, and a site may be slow to answer.
      await awaitWrites(runOf(open, this.review(vars), order).run, AT_THE_END);
      await recorder.catchUp();
    }
    const review = this.review(vars);
    if (mending) return this.#mend(mending, review, order);
    const taught = teach(open, review, order);
    checkVars(review, taught.recipe);
    return taught;
  }

  async #mend(mending: Mending, review: Review, order: Order): Promise<Taught> {
    const { recipe, notes } = teach(this.open, review, {
      changes: mending.recipe.brief?.changes,
      ...order,
      isPart: true,
    });
    const stopped = stepsOf(mending)[mending.step];
    const isBack = await this.recorder.aside(
      async () => !stopped || isThere(this.open({ vars: mending.vars }), stopped),
    );
    return { recipe: mended(mending, recipe, isBack), notes };
  }
}

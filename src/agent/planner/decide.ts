import type { StepAction } from "../../contract/runs.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { PICTURE_TOKENS, type PointConvention } from "../../models/types.ts";
import { askModel, type RunContext } from "../context.ts";
import { asData, clip, joined, section, shorten } from "../text.ts";
import type { TraceStep } from "../trace.ts";
import { passingLines } from "../verifier/sources.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { type Decision, decisionSchema } from "./decision.ts";
import { recentSteps, stepLine } from "./history.ts";
import { pictureNote } from "./system-prompt.ts";
import { taskPromptOf } from "./task-prompt.ts";
import { look, snapshotTokens, type View } from "./view.ts";
import { vocabularyOf } from "./vocabulary.ts";

const STEPS_SHOWN = 8;
const SUBMITS_SHOWN = 3;
const PASSING_SHOWN = 5;
/** However long an answer is, this much stays for the steps and the page. */
const KEPT_FOR_PAGE = 1100;
/** Answers this short are whole in the list of steps. */
const SHORT_ANSWER = 160;

/** What the planner carries from one turn to the next. */
export interface Turn {
  tier: "strong" | "fast";
  plan: string[];
  progress: number;
  notes: string;
  /** Passages of earlier pages that bear on the task. */
  reminders: string;
  /** The last batch's steps. */
  latest: TraceStep[];
  /** Something that the model must heed now. */
  warning?: string;
}

export interface Decider {
  look(turn: Turn): Promise<View>;
  decide(turn: Turn, view: View): Promise<Decision>;
}

function answersIn(steps: TraceStep[], tokens: number): string {
  const answers = steps.flatMap(({ index, action, traits, outcome: { result } }) =>
    result.ok && traits.answers && (result.text?.length ?? 0) > SHORT_ANSWER
      ? [`Step ${index}, ${action.type}:\n${result.text}`]
      : [],
  );
  return answers.map((text) => clip(text, tokens / answers.length)).join("\n");
}

function usersAnswers(steps: TraceStep[]): string {
  const lines = steps.flatMap(({ action, outcome: { result } }) =>
    action.type === "ask" && result.ok ? [result.text] : [],
  );
  return lines.join("\n");
}

/** Submits stay in view after their turn has passed, so that they are not made again. */
function olderSubmits(run: RunContext): string[] {
  const shownFrom = run.trace.steps.length - STEPS_SHOWN;
  const older = submissionsOf(run).filter(({ at, kind }) => at < shownFrom && kind === "work");
  return older.slice(-SUBMITS_SHOWN).map(({ step }) => shorten(stepLine(step), 120));
}

/** Text that the last batch brought about and that is gone, such as a brief notice. */
function passingText({ trace }: RunContext, batchSize: number): string {
  const from = Math.max(0, trace.steps.length - batchSize);
  const known = new Set(
    trace.pages
      .filter((page) => page.at <= from || page === trace.pages.at(-1))
      .flatMap(({ text }) => text.split("\n")),
  );
  const wasAnnounced = (line: string): boolean =>
    trace.steps.slice(from).some(({ outcome }) => outcome.glimpses.some(({ notices }) => notices.includes(line)));
  const wasOnAPage = (line: string): boolean => trace.pages.some(({ text }) => text.includes(line));
  const gone = passingLines(trace, from).filter(
    (line) => !known.has(line) && (wasAnnounced(line) || !wasOnAPage(line)),
  );
  return gone.slice(-PASSING_SHOWN).join("\n");
}

function stateOf(run: RunContext, turn: Turn, tokens: number): string {
  const { steps } = run.trace;
  const plan = turn.plan.map((step, index) => `${index + 1}. ${step}${index < turn.progress ? " (finished)" : ""}`);
  const history = [...olderSubmits(run), recentSteps(steps, Math.max(STEPS_SHOWN, turn.latest.length), tokens * 0.2)];
  const passing = passingText(run, turn.latest.length);
  const answers = answersIn(turn.latest, Math.max(250, Math.min(tokens * 0.55, tokens - KEPT_FOR_PAGE)));
  return joined([
    section("The user answered:", clip(usersAnswers(steps), tokens * 0.15)),
    section("Your plan:", clip(plan.join("\n"), tokens * 0.08)),
    section("Your notes:", clip(turn.notes, tokens * 0.1)),
    section("From earlier pages:", turn.reminders && asData(clip(turn.reminders, tokens * 0.08))),
    section("Steps so far:", steps.length > 0 && asData(history.join("\n"))),
    section("Shown for a moment:", passing && asData(clip(passing, tokens * 0.08))),
    section("Answers, shown only this once:", answers && asData(answers)),
  ]);
}

function inPixels(action: StepAction, points: PointConvention, { picture }: View): StepAction {
  if (points === "pixels" || !picture) return action;
  const scaled = <Point extends Record<string, unknown>>(point: Point): Point => {
    const { x, y } = point;
    if (typeof x !== "number" || typeof y !== "number") return point;
    return { ...point, x: Math.round((x * picture.width) / 1000), y: Math.round((y * picture.height) / 1000) };
  };
  return Array.isArray(action.points) ? { ...action, points: action.points.map(scaled) } : scaled(action);
}

/** The page as a prompt shows it, within about the tokens that are `left`. */
function pageSection({ page, text }: View, left: number): string {
  if (page.url.startsWith("about:") && !text) return "No page is open.";
  const heading = `${shorten(page.title, 100)} (${shorten(page.url, 200)})`;
  const tokens = Math.max(200, Math.min(left + 50, snapshotTokens(left) + 200));
  return asData(`${heading}\n${clip(text, tokens)}`);
}

/**
 * Builds the planner's prompts and asks for its decisions. A prompt runs from what never changes to
 * what always does, and the page takes the room that is left.
 */
export async function createDecider(run: RunContext): Promise<Decider> {
  const taskTokens = estimateTokens(run.request.task ?? "");
  const taskPrompt = await taskPromptOf(run);
  const first = vocabularyOf(run, { hasPicture: run.request.mode === "vision", hasFiles: true });
  let systemTokens = estimateTokens(first.system);
  let knownRoom = run.services.models.roomBeside(first.jsonSchema, taskTokens);

  function beforePage(turn: Turn, room: number): { text: string; left: number } {
    const tokens = Math.max(600, room - systemTokens);
    const task = taskPrompt((tokens - taskTokens) * 0.45);
    const text = joined([task, stateOf(run, turn, Math.max(600, tokens - estimateTokens(task)))]);
    return { text, left: tokens - estimateTokens(text + (turn.warning ?? "")) - 150 };
  }

  return {
    look: (turn) => look(run, beforePage(turn, knownRoom).left, turn.latest),
    async decide(turn, view) {
      const { picture } = view;
      const hasFiles = (await run.host.files.names()).length > 0;
      const { system, jsonSchema } = vocabularyOf(run, { hasPicture: picture !== undefined, hasFiles });
      systemTokens = estimateTokens(system);
      const { reply, points } = await askModel(run, {
        name: "decision",
        tier: turn.tier,
        reply: decisionSchema,
        jsonSchema,
        isDescribed: true,
        taskTokens,
        image: picture,
        onThought: (text) => run.host.emit("thought.delta", { text }),
        prompt(room) {
          knownRoom = room.tokens + (picture ? PICTURE_TOKENS : 0);
          const { text, left } = beforePage(turn, room.tokens);
          const user = joined([
            text,
            section("The page now:", pageSection(view, left)),
            picture ? pictureNote(room.points, picture) : "",
            turn.warning ?? "",
          ]);
          return { system, user };
        },
      });
      return { ...reply, actions: reply.actions.map((action) => inPixels(action, points, view)) };
    },
  };
}

// A recording as the person sees and edits it: its steps without the false starts, its sign-in, secrets and vars.
import { pageBefore } from "../agent/trace.ts";
import { isWork, type Submission, submissionsOf } from "../agent/writes/submissions.ts";
import type { Gesture } from "../browser/record/gesture.ts";
import type { Draft } from "../recipes/learn/lesson.ts";
import { prune } from "../recipes/learn/prune.ts";
import { type OpenRun, trace, type Written } from "./as-run.ts";
import { afterOpenings } from "./openings.ts";
import { type Edits, secretNames } from "./secrets.ts";
import { type Shown, shownIn } from "./shown.ts";
import { neededOf, signInLength } from "./sign-in.ts";
import { type Binding, bindGiven, propose } from "./vars.ts";

export interface Review extends Binding {
  /** How the first page was reached. Undefined if none has been. */
  opening?: Shown;
  signIn: Shown[];
  /** The page on which the work begins. */
  start?: Shown;
  steps: Shown[];
  secrets: Map<Shown, string>;
  edits: Edits;
  writes: Map<Shown, Submission>;
}

export interface Terms {
  edits: Edits;
  /** Without these, vars are proposed. */
  given?: Map<string, string>;
}

/** Good enough to tell what was sent. Each option stands as a var, since a person means every one that they add. */
function roughly(step: Shown, secrets: Map<Shown, string>): Written {
  const action = step.deed?.action;
  if (action?.type === "select" && step.deed?.addsChoice) return { step, action: { ...action, option: "{{option}}" } };
  const secret = secrets.get(step);
  return { step, action: action && secret ? { ...action, value: `{{${secret}}}` } : action };
}

/** The learner's own pruning, run early so that the person sees what will be kept. */
function withoutFalseStarts(
  open: OpenRun,
  steps: Shown[],
  secrets: Map<Shown, string>,
): Pick<Review, "steps" | "writes"> {
  const run = open({});
  const placed = trace(
    run,
    steps.map((step) => roughly(step, secrets)),
  );
  const submissions = submissionsOf(run);
  const drafts = run.trace.steps.map((step, at): Draft => {
    const write = submissions.find((each) => each.at === at);
    const writes = write !== undefined && isWork(run, write);
    const pages = { before: pageBefore(run.trace, at), after: placed[at]?.after };
    const seen = { ...step, ...pages, at, writes, fate: write?.fate, showsProof: false, signsIn: false };
    return { seen, step: { submits: step.maySubmit && !step.traits.enters } };
  });
  const kept = new Set(prune(drafts).map(({ seen }) => placed[seen?.at ?? -1]));
  const writes = submissions.flatMap((write): [Shown, Submission][] => {
    const step = placed[write.at];
    return step && (write.kind === "sign-in" || isWork(run, write)) ? [[step, write]] : [];
  });
  return { steps: steps.filter((step) => step.mark || kept.has(step)), writes: new Map(writes) };
}

/** A list is read from its first page on, wherever the person had got to, and nothing follows it. */
function upToList(steps: Shown[]): Shown[] {
  const at = steps.findIndex(({ mark }) => mark?.kind === "list");
  const list = steps[at];
  if (!list) return steps;
  const isPaging = ({ deed }: Shown): boolean => deed?.turnsPage === true;
  const way = steps.slice(0, steps.slice(0, at).findLastIndex((step) => !isPaging(step)) + 1);
  return [...way, list, ...steps.slice(at + 1).filter((step) => !isPaging(step))];
}

export function reviewOf(open: OpenRun, gestures: Gesture[], { edits, given }: Terms): Review {
  const all = shownIn(gestures).filter(({ id }) => !edits.get(id)?.removed);
  const { opening, rest } = afterOpenings(all, given);
  const secrets = secretNames(rest, edits, given);
  const length = signInLength(rest, secrets);
  const signIn = neededOf(rest.slice(0, length), secrets);
  const later = afterOpenings(rest.slice(length), given);
  const start = later.opening ?? rest[length - 1] ?? opening;
  const { steps, writes } = withoutFalseStarts(open, upToList(later.rest), secrets);
  const parts = { signIn, steps, secrets, edits };
  for (const step of secrets.keys()) if (!signIn.includes(step) && !steps.includes(step)) secrets.delete(step);
  return { ...parts, opening, start, writes, ...(given ? bindGiven(parts, given) : propose(parts)) };
}

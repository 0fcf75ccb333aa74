import { valuesOf } from "../../base/templates.ts";
import { isPending, isRead } from "../../browser/exchanges.ts";
import type { Exchange, PageFacts } from "../../browser/types.ts";
import type { RunContext } from "../context.ts";
import { enteredBy, entriesBefore, isPasswordEntry, pageAfter, pageBefore, type TraceStep } from "../trace.ts";
import { carrierOf } from "./carrier.ts";
import { type Delivery, isLedStraight, judgeExchange, turnedAway } from "./fate.ts";
import { carries } from "./payload.ts";
import { writesOf } from "./record.ts";

/** A sign-in asks for little more than a name, a password and a code. */
const MAX_SIGN_IN_FIELDS = 3;

/** The writes of one step, judged by the exchange that carried its values. */
export interface Submission extends Delivery {
  /** The step's place in the trace. */
  at: number;
  step: TraceStep;
  /** `field`: a field, a switch or a tab sent it by itself. `link`: it may only have been the way to a page. */
  kind: "work" | "sign-in" | "search" | "field" | "link";
  /** The steps that filled fields on its page. */
  entries: TraceStep[];
  carrier: Exchange;
  rival?: Exchange;
  writes: Exchange[];
}

export const isSignInPage = ({ asksPassword, fields }: PageFacts): boolean =>
  asksPassword && fields.length <= MAX_SIGN_IN_FIELDS + 1;

/** Whether sending what has been entered before the step at `at` would sign in. */
export function isSignIn(run: RunContext, at: number): boolean {
  const entries = entriesBefore(run.trace, at);
  const isSecret = ({ entered = "" }: TraceStep): boolean => run.secrets.has(entered.slice(2, -2));
  const fields = new Set(entries.map(({ outcome }) => outcome.target?.name));
  const isOneTimeCode = entries.length > 0 && entries.every(isSecret) && !entries.some(isPasswordEntry);
  const givesPassword = entries.some(isPasswordEntry) && pageBefore(run.trace, at)?.asksPassword === true;
  return isOneTimeCode || (givesPassword && fields.size <= MAX_SIGN_IN_FIELDS);
}

function kindOf(run: RunContext, step: TraceStep, at: number, carrier: Exchange): Submission["kind"] {
  const { target } = step.outcome;
  if (isRead(carrier) || (target?.href && !step.maySubmit)) return "link";
  if (isSignIn(run, step.traits.enters ? at + 1 : at)) return "sign-in";
  if (target?.isSearch) return "search";
  return step.maySubmit ? "work" : "field";
}

/** Refuses a write that the network accepted, if the page that came back is a sign-in page. */
function judgeByPage(run: RunContext, at: number, kind: Submission["kind"], carrier: Exchange): Delivery | undefined {
  const { trace } = run;
  const before = pageBefore(trace, at);
  const after = pageAfter(trace, at);
  if (!before || !after || kind === "field") return undefined;
  const gavePassword = entriesBefore(trace, at).some(isPasswordEntry);
  const wasSent = kind !== "link" || trace.steps[at]?.outcome.exchanges.some(({ redirect }) => redirect);
  const isTurnedAway = isSignInPage(after) && !before.asksPassword && !gavePassword && wasSent;
  if (!isTurnedAway || kind === "sign-in") return undefined;
  // Signing out sends no values, and often passes the home page.
  return turnedAway(isLedStraight(carrier) || entriesBefore(trace, at).length === 0);
}

/** Caches submissions that can no longer change. A loop makes hundreds, and each step reads all. */
const settled = new WeakMap<TraceStep, Submission>();

/** The run's writes step by step, each with its fate as it stands now. */
export function submissionsOf(run: RunContext): Submission[] {
  const { trace } = run;
  const vars = valuesOf(run.request.vars);
  const byStep = Map.groupBy(writesOf(trace), ({ at }) => at);
  return [...byStep].flatMap(([at, list]) => {
    const step = trace.steps[at];
    if (!step) return [];
    const known = settled.get(step);
    if (known) return known;
    const writes = list.map(({ exchange }) => exchange);
    const entries = entriesBefore(trace, step.traits.enters ? at + 1 : at);
    const { carrier, rival } = carrierOf(writes, { from: step.from, entered: enteredBy(entries), vars });
    if (!carrier) return [];
    const kind = kindOf(run, step, at, carrier);
    const byNetwork = judgeExchange(carrier);
    const judged = (byNetwork.fate === "accepted" && judgeByPage(run, at, kind, carrier)) || byNetwork;
    const submission = { at, step, kind, entries, carrier, rival, writes, ...judged };
    const hasActedSince = trace.steps.slice(at + 1, -1).some(({ traits }) => !traits.onlyLooks);
    if (hasActedSince && !writes.some(isPending)) settled.set(step, submission);
    return submission;
  });
}

/** The entered values that a submission's carrier holds. */
export const valuesSentBy = ({ carrier, entries }: Submission): string[] =>
  enteredBy(entries).filter((value) => carries(carrier, value));

/** Whether it changes what the task is about, as far as can be told. In a task that only reads, nothing does. */
export function isWork(run: RunContext, submission: Submission): boolean {
  if (run.trace.brief?.changes === false) return false;
  const { kind, step } = submission;
  if (kind !== "field") return kind === "work";
  return step.action.type === "check" || step.action.type === "drag" || valuesSentBy(submission).length > 0;
}

/** The steps that filled fields on this page, with nothing sent for them yet. */
export function unsentEntries(run: RunContext, submissions = submissionsOf(run)): TraceStep[] {
  const { steps } = run.trace;
  const isSent = (entry: TraceStep): boolean => {
    const at = steps.indexOf(entry);
    const takesIt = (submission: Submission): boolean =>
      submission.kind !== "field" || submission.writes.some((write) => carries(write, entry.entered ?? ""));
    const savedItself = (submission: Submission): boolean => submission.at === at && entry.action.type !== "fill";
    return submissions.some((each) => each.at >= at && (takesIt(each) || savedItself(each)));
  };
  return entriesBefore(run.trace, steps.length).filter((entry) => !isSent(entry));
}

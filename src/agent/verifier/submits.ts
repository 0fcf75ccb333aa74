import { sleep } from "../../base/deadline.ts";
import type { RequestFacts } from "../../browser/types.ts";
import type { RunContext } from "../context.ts";
import type { TraceStep } from "../trace.ts";
import { type Fate, fateOf, hasWritten } from "./requests.ts";

const ANSWER_WAIT_MS = 10_000;
/** Also the time that a page gets to show an answer that has just come. */
const POLL_MS = 100;
/** A sign-in asks for little more than a name, a password and a code. */
const MAX_SIGN_IN_FIELDS = 4;

const WRITING =
  /\b(?:submit|save|send|create|add|delete|remove|register|sign up|confirm|pay|buy|purchase|order|book|publish|post|update|change|reset|subscribe|transfer|approve)\b|提交|保存|发送|创建|添加|删除|注册|确认|支付|购买|发布|修改/i;
const SEARCHING = /\b(?:search|find|filter|look ?up)\b|搜索|查询|筛选/i;
const BROWSING =
  /^\W*\d*\W*$|\b(?:next|prev(?:ious)?|back|more|show|view|open|details?|expand|sort|page|menu|close|dismiss|refresh|cookies|download|export|(?:sign|log) ?(?:out|off))\b|[上下]一页|更多|查看|详情|关闭|刷新|下载|导出|退出/i;

/** A step that may have sent something. Only a `write` changes what the task is about. */
export interface Submit {
  /** Its place in the trace. */
  at: number;
  step: TraceStep;
  /** The steps that filled fields since the submit before. */
  entries: TraceStep[];
  kind: "write" | "sign-in" | "browsing";
  fate: Fate;
  request?: RequestFacts;
}

export const enteredBy = (steps: TraceStep[]): string[] => steps.flatMap((step) => step.entered ?? []);

function kindOf(run: RunContext, step: TraceStep, entries: TraceStep[]): Submit["kind"] {
  const name = step.outcome.target?.name;
  if (step.action.type === "fetch" || WRITING.test(name ?? "")) return "write";
  const isCredential = ({ outcome, entered = "" }: TraceStep): boolean =>
    outcome.target?.inputType === "password" || run.secrets.has(entered.slice(2, -2));
  if (entries.length <= MAX_SIGN_IN_FIELDS && entries.some(isCredential)) return "sign-in";
  if (name && (SEARCHING.test(name) || (entries.length === 0 && BROWSING.test(name)))) return "browsing";
  return run.intent.effect === "read" ? "browsing" : "write";
}

function sentSomething({ maySubmit, outcome }: TraceStep): boolean {
  return maySubmit || (outcome.target !== undefined && hasWritten(outcome));
}

type Sending = Omit<Submit, "fate" | "request">;

/** The run's submits in order, whatever became of them, and the entries that none has followed yet. */
export function sendingsOf(run: RunContext): { submits: Sending[]; unsent: TraceStep[] } {
  const submits: Sending[] = [];
  let entries: TraceStep[] = [];
  for (const [at, step] of run.trace.steps.entries()) {
    if (step.entered !== undefined) entries.push(step);
    if (sentSomething(step)) {
      submits.push({ at, step, entries, kind: kindOf(run, step, entries) });
      entries = [];
    } else if (step.outcome.navigated) {
      entries = [];
    }
  }
  return { submits, unsent: entries };
}

/** As `sendingsOf`, each with its fate as it stands now. */
export function submitsOf(run: RunContext): { submits: Submit[]; unsent: TraceStep[] } {
  const { submits, unsent } = sendingsOf(run);
  return { submits: submits.map((each) => ({ ...each, ...fateOf(each.step, enteredBy(each.entries)) })), unsent };
}

/** As `submitsOf`, once every submit has its answer or has been waited for long enough. */
export async function answeredSubmitsOf(run: RunContext): Promise<ReturnType<typeof submitsOf>> {
  const isAwaited = ({ kind, fate, request, step }: Submit): boolean =>
    kind !== "browsing" &&
    fate === "unknown" &&
    request?.state === "pending" &&
    Date.now() < step.endedAt + ANSWER_WAIT_MS;
  const now = submitsOf(run);
  if (!now.submits.some(isAwaited)) return now;
  while (submitsOf(run).submits.some(isAwaited)) await sleep(POLL_MS, run.host.signal);
  await sleep(POLL_MS, run.host.signal);
  return submitsOf(run);
}

/** The write, if any, that was sent and never answered. After it the agent may only look. */
export function lostWrite(submits: Submit[]): Submit | undefined {
  return submits.find(({ kind, fate }) => kind === "write" && fate === "unknown");
}

export function describeStep({
  action,
  outcome,
}: Pick<TraceStep, "action"> & { outcome: Pick<TraceStep["outcome"], "target"> }): string {
  return outcome.target?.name ? `${action.type} "${outcome.target.name}"` : action.type;
}

// What a person did, as the trace of a run. The verifier and the learner then work on it as on a model's.
import type { RunContext } from "../agent/context.ts";
import type { Agent, RunHost } from "../agent/host.ts";
import type { TraceStep } from "../agent/trace.ts";
import { LegworkError } from "../base/errors.ts";
import { substitute } from "../base/templates.ts";
import type { PageFacts, SessionBrowser } from "../browser/types.ts";
import { ACTION_TRAITS, type Action } from "../contract/actions.ts";
import type { RunRequest, StepAction } from "../contract/runs.ts";
import type { LiveSession } from "../runs/sessions/live-session.ts";
import type { Shown } from "./shown.ts";

export type OpenRun = (request: RunRequest) => RunContext;

/** Such a run only looks, and nothing of it is stored or told. */
export function runsIn(agent: Agent, session: LiveSession, { driver, openLane }: SessionBrowser): OpenRun {
  const ignore = (): void => {};
  const refuse = (): Promise<never> => Promise.reject(new LegworkError("internal", "A recording takes no steps."));
  const { screen, redactor, setup, row } = session;
  const host: RunHost = {
    ...{ runId: row.id, tenantId: row.tenantId, setup, redactor, driver, openLane },
    ...{ signal: screen.closed, timeIsUp: screen.closed, emit: ignore, update: ignore, recordCall: ignore },
    ...{ ask: refuse, commit: refuse, expectWrite: refuse, reportWrites: refuse, saveScreenshot: refuse },
    ...{ messages: async () => [], isCommitted: () => false, hasUnseenWrites: () => false },
    files: { save: refuse, pathOf: refuse, names: refuse, put: refuse, remove: refuse, accepts: () => false },
  };
  return (request) => agent.open(request, host);
}

export type WrittenAction = StepAction & Pick<Action, "type">;

/** A step as the learner is to see it. */
export interface Written {
  step: Shown;
  /** Undefined for a mark. */
  action?: WrittenAction;
}

function traceStepOf(run: RunContext, step: Shown, action: WrittenAction): TraceStep {
  const { deed, from, url, navigated, journal, after } = step;
  const { maySubmit = false, ...facts } = deed?.target ?? {};
  const target = "role" in facts ? run.host.redactor.deep(facts) : undefined;
  const traits = ACTION_TRAITS[action.type];
  const text = [action.value ?? action.text ?? action.option ?? action.files].flat().join(", ");
  const ticked = `${target?.name} ${target?.row?.texts.join(" ") ?? ""}: ${action.checked}`;
  const entered = action.type === "check" ? ticked : substitute(text, (name) => run.vars.get(name));
  const own = deed?.action;
  const inField = after?.fields.find(({ name }) => name === target?.name)?.value;
  const shown = own?.type === "select" ? [own.option].flat().join(", ") : own?.type === "fill" ? inField : undefined;
  const outcome = { result: { ok: true as const }, target, url, navigated, stillLoading: false, shown };
  const { exchanges, glimpses, dialogs, files } = journal;
  return {
    ...{ index: run.trace.steps.length, action, traits, from, maySubmit, by: "user", judged: false },
    outcome: { ...outcome, exchanges, glimpses, dialogs, files, addsChoice: deed?.addsChoice || undefined },
    maySend: maySubmit || (action.type === "click" && target?.href !== undefined && !target.isNavigation),
    entered: traits.enters ? entered : undefined,
    endedAt: Date.now(),
  };
}

/** Fills a run's trace. Gives the step that stands at each of its places. */
export function trace(run: RunContext, written: Written[]): Shown[] {
  const { steps, pages } = run.trace;
  const placed: Shown[] = [];
  const see = (page: PageFacts | undefined): void => {
    if (page) pages.push({ ...page, at: steps.length });
  };
  for (const { step, action } of written) {
    see(step.before);
    if (!action) continue;
    steps.push(traceStepOf(run, step, action));
    placed.push(step);
    see(step.after);
  }
  return placed;
}

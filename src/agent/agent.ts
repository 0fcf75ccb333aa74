import { unlessAborted } from "../base/deadline.ts";
import { LegworkError } from "../base/errors.ts";
import type { SignIn } from "../contract/runs.ts";
import { checkRequest } from "./check.ts";
import { confirmRecord } from "./confirm/confirm.ts";
import { type AgentServices, openRun, type RunContext } from "./context.ts";
import type { Agent, RunHost, RunOutcome } from "./host.ts";
import type { RunEnd } from "./moves.ts";
import { setbackOf } from "./setbacks/setback.ts";
import { signIn } from "./sign-in/sign-in.ts";
import { failedBy, work } from "./work.ts";

/** The host for the task's steps, which end at the time limit. Confirming has time of its own. */
function untilTimeIsUp(host: RunHost): RunHost {
  const signal = AbortSignal.any([host.signal, host.timeIsUp]);
  return { ...host, signal, ask: (question) => unlessAborted(host.ask(question), signal) };
}

async function workAndConfirm(run: RunContext): Promise<RunOutcome> {
  const timed = { ...run, host: untilTimeIsUp(run.host) };
  const ending: RunEnd = await work(timed).catch((error: unknown) => ({ outcome: failedBy(run, error) }));
  if (run.dryRun) return ending.outcome;
  const { confirm } = run.request;
  const { siteBusy, signedOut } = setbackOf(ending.outcome.error);
  const needsConfirming = confirm && !siteBusy && !signedOut && (run.host.isCommitted() || !ending.outcome.error);
  const outcome = needsConfirming ? await confirmRecord(run, confirm, ending.outcome) : ending.outcome;
  await ending.keep?.(outcome);
  return outcome;
}

/** Finds out what became of an item whose run was cut off after it had committed. */
async function confirmAfterCutOff(run: RunContext): Promise<RunOutcome> {
  await run.host.commit();
  const { confirm } = run.request;
  if (confirm) return confirmRecord(run, confirm);
  throw new LegworkError("outcome_unknown", "The run was cut off after it had sent something. Check the site.");
}

/**
 * Signs in and works, and signs in once more if the login lapses. A job does that for its items.
 */
async function signInAndWork(run: RunContext, given: SignIn): Promise<RunOutcome> {
  await signIn(run, given);
  const { request, hints, driver, login } = run;
  if (driver.url.startsWith("http") && !hints.entryUrl && request.recipe === undefined) request.url ??= driver.url;
  const outcome = await workAndConfirm(run);
  const { signedOut, refused, readBack } = setbackOf(outcome.error);
  const confirm = request.confirm ?? readBack;
  const mayStartOver = refused || !run.host.isCommitted();
  if (!signedOut || !(mayStartOver || confirm)) return outcome;

  login.hasLapsed = true;
  await signIn(run, given);
  if (confirm && !mayStartOver) return confirmRecord(run, confirm, outcome);
  return workAndConfirm({ ...openRun(request, run.host, run.services), budget: run.budget, login });
}

async function onlySignIn(run: RunContext, given: SignIn): Promise<RunOutcome> {
  const result = (await signIn(run, given)) === "done" ? "Signed in." : "Still signed in.";
  return { result, verified: "actions", evidence: [], error: null };
}

function outcomeOf(run: RunContext): Promise<RunOutcome> {
  const { request, host } = run;
  if (host.onlyConfirms) return confirmAfterCutOff(run);
  if (request.signIn && host.onlySignsIn) return onlySignIn(run, request.signIn);
  return request.signIn && !host.login ? signInAndWork(run, request.signIn) : workAndConfirm(run);
}

/** In a dry run nothing is committed but a sign-in or a search, and neither counts. */
function withoutCommits(host: RunHost): RunHost {
  const ignore = async (): Promise<void> => {};
  return { ...host, commit: ignore, expectWrite: ignore, reportWrites: ignore };
}

export function createAgent(given: Omit<AgentServices, "answers">): Agent {
  const services = { ...given, answers: new Map() };
  return {
    check: checkRequest,
    open: (request, host) => openRun(request, host, services),
    async run(request, host) {
      const run = openRun({ ...request }, request.dryRun ? withoutCommits(host) : host, services);
      return outcomeOf(run).catch((error: unknown) => failedBy(run, error));
    },
  };
}

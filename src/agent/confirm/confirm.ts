import { unescape as unescapeQuery } from "node:querystring";
import { sleep, unlessAborted } from "../../base/deadline.ts";
import { LegworkError, messageOf } from "../../base/errors.ts";
import type { Lane } from "../../browser/types.ts";
import type { Failure } from "../../contract/errors.ts";
import type { Confirm } from "../../contract/recipes.ts";
import { holdsName } from "../../text/phrases.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import { failed, type RunOutcome } from "../host.ts";
import { parseInstructions } from "../instructions/parse.ts";
import { takeAll } from "../literal/follow.ts";
import { drive } from "../loop.ts";
import { takeStep } from "../steps/take-step.ts";
import { listed } from "../text.ts";
import { createTrace, enteredBy, failureOf, isPasswordEntry } from "../trace.ts";
import { countRecords } from "./find-record.ts";

/** The pauses between looks, for a site whose lists lag behind its writes. */
const PAUSES_MS = [500, 1000, 1500, 2000];

/** The run in a separate tab, so that its page stays as it is. Nothing there counts as a write. */
function inLane(run: RunContext, driver: Lane): RunContext {
  const request = { ...run.request, actions: undefined, approve: undefined, forbid: undefined };
  const host = { ...run.host, commit: async () => {} };
  return {
    ...run,
    request,
    host,
    driver,
    isSideTab: true,
    trace: createTrace(),
    budget: run.budget.withoutStepLimit(),
  };
}

/** Opens the page and follows confirm's steps. Later tries only reload if the steps signed in. */
async function arrive(
  run: RunContext,
  { url, task }: Confirm,
  hasArrivedBefore: boolean,
): Promise<Failure | undefined> {
  const actions = parseInstructions(task ?? "") ?? [];
  const signsIn = run.trace.steps.some(isPasswordEntry);
  const action = hasArrivedBefore && (signsIn || actions.length === 0) ? { type: "reload" } : { type: "goto", url };
  const failure = failureOf(await takeStep(run, action, { by: "user", isOpening: true }));
  if (failure || action.type === "reload") return failure;
  const taken = await drive(takeAll(run, actions, false));
  return Array.isArray(taken) ? undefined : taken;
}

async function count(run: RunContext, texts: string[]): Promise<number> {
  const query = unescapeQuery((URL.parse(run.driver.url)?.search ?? "").replaceAll("+", " "));
  const asked = [query, ...enteredBy(run.trace.steps)];
  const sought = texts.filter((text) => asked.some((each) => holdsName(each, text)));
  return countRecords(await unlessAborted(run.driver.recordLines(texts), run.host.signal), texts, sought);
}

/** Why the record is not there as it should be; undefined if it is. */
async function lookForRecord(run: RunContext, confirm: Confirm, texts: string[]): Promise<string | undefined> {
  let problem: string | undefined;
  let hasArrived = false;
  for (const pause of [0, ...PAUSES_MS]) {
    await sleep(pause, run.host.signal);
    const failure = await arrive(run, confirm, hasArrived);
    if (failure?.code === "browser_crashed") throw LegworkError.of(failure);
    const found = await count(run, texts);
    const { status = 200 } = await observe(run);
    // The steps may be a sign-in that this browser did not need.
    const isElsewhere = (failure && failure.code !== "target_not_found") || status >= 400;
    if (found > 1 && confirm.once && !isElsewhere)
      return `${found} records show ${listed(texts)}, and just one should.`;
    if (found > 0 && !isElsewhere) return undefined;
    problem = failure
      ? `The record could not be read back: ${failure.message}`
      : `No one record shows ${listed(texts)}.`;
    if (failure && failure.code !== "navigation_failed") break;
    hasArrived ||= !failure;
  }
  return problem;
}

async function readBack(run: RunContext, confirm: Confirm, texts: string[]): Promise<string | undefined> {
  const { host, driver } = run;
  try {
    const storage = await unlessAborted(driver.tabStorage(), host.signal).catch(() => undefined);
    await using lane = await host.openLane();
    await Promise.all([lane.adoptStorage(storage), lane.bypassCache()]);
    return await lookForRecord(inLane(run, lane), confirm, texts);
  } catch (error) {
    host.signal.throwIfAborted();
    // A dying Chrome fails its calls in many ways. A job reads the record back again in a new one.
    throw error instanceof LegworkError
      ? error
      : new LegworkError("browser_crashed", `Chrome failed: ${messageOf(error)}`);
  }
}

/** Reads the record back, and lets that decide the run. `ending` is unset after a crash. */
export async function confirmRecord(run: RunContext, confirm: Confirm, ending?: RunOutcome): Promise<RunOutcome> {
  const { host } = run;
  // The page's text is redacted, so a secret is sought by its name.
  const texts = confirm.shows.map((text) => withVars(run, text)).filter((text) => text.trim());
  if (texts.length === 0) throw new LegworkError("invalid_request", "confirm.shows: All its texts are empty.");
  const problem = await readBack(run, confirm, texts);
  host.emit("verdict", { ok: !problem, reason: problem ?? `The record was read back, and shows ${listed(texts)}.` });
  if (!problem) return { result: ending?.result ?? null, verified: "confirmed", evidence: texts, error: null };
  const cause = ending?.error;
  const message = [problem, cause?.message].filter(Boolean).join(" ");
  return failed({ ...cause, code: cause?.code ?? "not_verified", reason: "not_confirmed", message });
}

import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { namesIn, stringsIn } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RunRequest, SignIn } from "../../contract/runs.ts";
import { observe, openRun, type RunContext } from "../context.ts";
import { drive } from "../loop.ts";
import { setbackOf } from "../setbacks/setback.ts";
import { open } from "../steps/open.ts";
import { work } from "../work.ts";
import { endpointOf } from "../writes/payload.ts";
import { asksToSignIn, startPageFor } from "./detect.ts";
import { asksAgain, passwordRefused } from "./password.ts";

/** The sign-in as a request of its own. It gets only the vars that it needs, so that one recipe serves every task. */
async function requestFor({ request, services, host }: RunContext, signIn: SignIn): Promise<RunRequest> {
  const { secrets, learn, screenshots, vars = {} } = request;
  const own = { ...signIn, secrets, learn, screenshots: screenshots === "off" ? screenshots : ("failures" as const) };
  const whole: RunRequest = await services.recipes.complete(host.tenantId, own);
  const needed = [...stringsIn(whole).flatMap(namesIn), ...(await services.recipes.varsNeeded(host.tenantId, whole))];
  return { ...whole, vars: Object.fromEntries(Object.entries(vars).filter(([name]) => needed.includes(name))) };
}

/** The sign-in as a run that shares this one's tab and model calls, but records no writes. */
function openSignIn(run: RunContext, request: RunRequest): RunContext {
  const ignore = async (): Promise<void> => {};
  const host = {
    ...run.host,
    commit: ignore,
    expectWrite: ignore,
    reportWrites: ignore,
    update: ignore,
    beforeModel: undefined,
    reportIgnored: undefined,
    isCommitted: () => false,
  };
  return { ...openRun(request, host, run.services), budget: run.budget.withoutStepLimit(), isSigningIn: true };
}

const hasEmptyField = ({ fields }: PageFacts): boolean =>
  fields.some(({ role, value }) => role === "textbox" && value === "");

/** Some sites show their sign-in form to everybody, so the form alone does not say that the login has lapsed. */
async function isStillSignedIn(run: RunContext, signingIn: RunContext): Promise<boolean> {
  const { url } = signingIn.request;
  if (url === undefined || !(await unlessAborted(run.driver.remembers(url), run.host.signal))) return false;
  await drive(open(signingIn, url));
  const page = await observe(signingIn);
  if (!page.asksPassword && !hasEmptyField(page)) return true;
  if (run.login.hasLapsed) return false;
  const own = await startPageFor(run, "self");
  if (!own || own.asksPassword) return false;
  const strangers = await startPageFor(run, "stranger");
  return (
    strangers !== undefined && (asksToSignIn(strangers, undefined) || endpointOf(strangers.url) !== endpointOf(own.url))
  );
}

function asSignInFailure(error: Failure): LegworkError {
  const isTransient = error.code === "browser_crashed" || setbackOf(error).siteBusy;
  const { refused: _, readBack: __, ...details } = error.details ?? {};
  if (isTransient || error.code === "sign_in_failed") return LegworkError.of({ ...error, details });
  return new LegworkError("sign_in_failed", `The sign-in failed: ${error.message}`, details);
}

/** Does the request's `signIn` in the run's own tab, unless the browser is signed in already. */
export async function signIn(run: RunContext, given: SignIn): Promise<"done" | "not needed"> {
  const request = await requestFor(run, given);
  const isNeeded = await isStillSignedIn(run, openSignIn(run, request)).then(
    (isSignedIn) => !isSignedIn,
    (error: unknown) => (error instanceof LegworkError ? true : Promise.reject(error)),
  );
  if (!isNeeded) return "not needed";

  const signingIn = openSignIn(run, request);
  const { outcome, keep } = await work(signingIn);
  if (outcome.error) throw asSignInFailure(outcome.error);
  const page = await observe(signingIn);
  if (asksAgain(signingIn, page)) throw passwordRefused(page);
  await keep?.(outcome);

  const first = signingIn.trace.steps.find(({ entered }) => entered !== undefined);
  const field = first?.outcome.target?.name;
  if (first && field) run.login.form = { endpoint: endpointOf(first.from), field };
  return "done";
}

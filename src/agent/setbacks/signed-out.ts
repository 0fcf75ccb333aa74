import { isSameSite } from "../../base/domains.ts";
import { lastHopOf } from "../../browser/exchanges.ts";
import { observe, type RunContext } from "../context.ts";
import { asksToSignIn, startPageFor } from "../sign-in/detect.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { exchangesOnPage } from "./busy.ts";

const UNAUTHORIZED = 401;

/** Whether the site wants the request's `signIn` again. A stuck run asks for its first page anew to find out. */
export async function isSignedOut(run: RunContext, isStuck: boolean): Promise<boolean> {
  const { trace, driver, login } = run;
  const last = trace.steps.at(-1)?.outcome;
  if (!run.request.signIn || !last || !driver.url.startsWith("http")) return false;
  if (!isStuck && !last.navigated && last.exchanges.length === 0) return false;
  if (asksToSignIn(await observe(run), login.form)) return true;
  const latest = submissionsOf(run).at(-1);
  if (latest?.isTurnedAway && !latest.carrier.isBackground) return true;
  if (!isStuck) return false;
  const own = exchangesOnPage(trace).filter(({ url }) => isSameSite(url, driver.url));
  if (own.some((each) => lastHopOf(each).status === UNAUTHORIZED)) return true;
  const start = await startPageFor(run, "self");
  return start !== undefined && asksToSignIn(start, login.form);
}

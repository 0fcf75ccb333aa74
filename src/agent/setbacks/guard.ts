import { LegworkError } from "../../base/errors.ts";
import type { Exchange } from "../../browser/types.ts";
import { observe, type RunContext } from "../context.ts";
import { asksAgain, passwordRefused } from "../sign-in/password.ts";
import { describeExchange } from "../writes/fate.ts";
import { awaitWrites } from "../writes/waiting.ts";
import { busySign } from "./busy.ts";
import type { Setback } from "./setback.ts";
import { isSignedOut } from "./signed-out.ts";

/** How long a page is given to send a refused request again by itself. */
export const OWN_RETRY = { alwaysMs: 10_000 };

function siteBusy(sign: Exchange): LegworkError {
  const details: Setback = { siteBusy: true, retryAfterMs: sign.retryAfterMs };
  const code = sign.kind === "document" && sign.method === "GET" ? "navigation_failed" : "not_verified";
  return new LegworkError(code, `The site is busy or down: ${describeExchange(sign)}.`, details).because("site_busy");
}

function signedOut({ trace }: RunContext): LegworkError {
  const wasLetIn = trace.steps.filter(({ traits }) => !traits.onlyLooks).length > 1;
  const details: Setback = { signedOut: wasLetIn ? "midway" : "atOnce" };
  return new LegworkError("not_verified", "The site asked for the sign-in again.", details).because("sign_in_page");
}

/**
 * The error that ends a run whose site will not serve it just now. No model could mend that; waiting or signing in
 * can. `isStuck` says that a step has failed, or that a model is about to take over.
 */
export async function setbackIn(run: RunContext, isStuck: boolean): Promise<LegworkError | undefined> {
  if (busySign(run, isStuck)?.kind === "script") await awaitWrites(run, OWN_RETRY);
  const sign = busySign(run, isStuck);
  if (sign) return siteBusy(sign);
  if (!run.isSigningIn) return (await isSignedOut(run, isStuck)) ? signedOut(run) : undefined;
  const page = isStuck && run.driver.url.startsWith("http") ? await observe(run) : undefined;
  return page && asksAgain(run, page) ? passwordRefused(page) : undefined;
}

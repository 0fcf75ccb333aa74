import { unlessAborted } from "../../base/deadline.ts";
import { substituteInUrl } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { RunContext } from "../context.ts";
import type { SignInForm } from "../host.ts";
import { endpointOf } from "../writes/payload.ts";
import { isSignInPage } from "../writes/submissions.ts";

const UNAUTHORIZED = 401;

/** Whether a page asks for the sign-in. Once the sign-in's form is known, only that form counts. */
export function asksToSignIn(page: PageFacts, form: SignInForm | undefined): boolean {
  if (page.status === UNAUTHORIZED) return true;
  if (!form) return isSignInPage(page);
  const hasField = page.fields.some(({ name }) => name === form.field);
  return hasField && (page.asksPassword || endpointOf(page.url) === form.endpoint);
}

/** The run's own `url` as it looks in another tab: with the run's login, or to someone who has none. */
export async function startPageFor(run: RunContext, visitor: "self" | "stranger"): Promise<PageFacts | undefined> {
  const { host, request, driver } = run;
  if (request.url === undefined) return undefined;
  const url = substituteInUrl(request.url, (name) => run.vars.get(name));
  await using lane = await host.openLane(visitor === "stranger" ? { cookies: [], localStorage: {} } : undefined);
  if (visitor === "self") await lane.adoptStorage(await unlessAborted(driver.tabStorage(), host.signal));
  const options = { files: host.files, signal: host.signal, logins: run.logins };
  const { result } = await lane.act({ type: "goto", url }, { ...options, downloads: "deny" });
  return result.ok ? await unlessAborted(lane.inspect(), host.signal) : undefined;
}

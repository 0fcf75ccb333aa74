import { domainToASCII } from "node:url";
import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import { loginFor } from "../../net/challenges.ts";
import type { HttpLogin } from "../../net/types.ts";
import type { Tab } from "./tab.ts";

const MAX_REQUESTS_KEPT = 1000;

/** The realms in which a page has refused a login. More tries could lock the account. */
const refusals = new WeakMap<HttpLogin, Set<string>>();

/** Chrome reports a challenge only for a request that it was told to stop, and a script or a picture may meet one. */
export function patternsFor(logins: readonly HttpLogin[]): Protocol.Fetch.RequestPattern[] {
  const hosts = logins.flatMap(({ domains }) => domains.map((domain) => domain.replace(/^\*\./, "")));
  return hosts.map((host) => ({ urlPattern: `*${domainToASCII(host) || host}*`, requestStage: "Request" }));
}

/** Gives a host that asks for an HTTP login the one that is bound to it, once for each request. */
export function answerChallenges(session: CDPSession, tab: Tab): void {
  const answered = new Set<string>();

  function fail(message: string): void {
    tab.owner.journal.failure ??= new LegworkError("navigation_failed", message).because("sign_in_page");
  }

  function answerTo(event: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse {
    const { requestId, authChallenge, frameId, resourceType } = event;
    const origin = new URL(authChallenge.origin);
    const login = authChallenge.source === "Proxy" ? undefined : loginFor(origin, tab.owner.logins);
    const isPage = frameId === tab.id && resourceType === "Document";
    if (!login) {
      // Behind another scheme, such as Negotiate, there is often a form. In their own Chrome the user may answer.
      const isDeadEnd =
        /^(basic|digest)$/i.test(authChallenge.scheme) && tab.owner.chrome.process.source === "launched";
      if (isPage && isDeadEnd)
        fail(`${origin.host} asks for an HTTP login. Give the run a secret with a username for this host.`);
      return { response: "Default" };
    }
    const realm = `${origin.host} ${authChallenge.realm}`;
    const refused = refusals.get(login) ?? new Set();
    if (!answered.delete(requestId) && !refused.has(realm)) {
      if (answered.size >= MAX_REQUESTS_KEPT) answered.clear();
      answered.add(requestId);
      return { response: "ProvideCredentials", username: login.username, password: login.password };
    }
    if (isPage) {
      refusals.set(login, refused.add(realm));
      fail(`${origin.host} refused the HTTP login of ${login.username}. Check that secret.`);
    }
    return { response: "CancelAuth" };
  }

  session.on("Fetch.authRequired", (event) => {
    const answer = { requestId: event.requestId, authChallengeResponse: answerTo(event) };
    // The request may have been cancelled meanwhile.
    session.send("Fetch.continueWithAuth", answer).catch(() => undefined);
  });
}

// What a session's choice of browser means for the rest of its set-up, and for the work that it takes.
import { invalid, LegworkError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import type { JobFields } from "../../contract/jobs.ts";
import type { SessionRequest } from "../../contract/sessions.ts";
import { secretsIn } from "../secrets.ts";
import { isOperator } from "../tenants/access.ts";
import type { Principal } from "../tenants/principal.ts";

const ONLY_WHEN_LAUNCHED = ["cdp", "profile", "blockedDomains", "proxy", "clientCertificates"] as const;

const hrefOf = (url: string): string | undefined => URL.parse(url)?.href;

/** Whether the server launches it. An attached or relayed browser is somebody's own. */
export const isPooled = (browser: { source: string } | undefined): boolean => !browser || browser.source === "launched";

/** Refuses a browser that this server, or this key, does not get. */
export function checkSource(settings: Settings, principal: Principal, setup: SessionRequest): void {
  const { browser } = setup;
  if (setup.cdp && !settings.CDP)
    throw new LegworkError("forbidden", "The CDP door is off. The operator can open it with CDP=on.", { field: "cdp" });
  if (browser?.source === "relayed") throw invalid("browser", "A tab is handed over from the extension, by its user.");
  if (browser?.source !== "attached") return;
  if (!isOperator(principal) || !settings.ATTACH_URLS.map(hrefOf).includes(hrefOf(browser.url))) {
    const message = "Only the operator's key may attach, and only to an address in ATTACH_URLS.";
    throw new LegworkError("forbidden", message, { field: "browser" });
  }
  const unfit = ONLY_WHEN_LAUNCHED.find((name) => setup[name]);
  if (unfit) throw invalid(unfit, "It does not work in an attached Chrome.");
}

/** A run's or a job's request as this session takes it. Throws for what it cannot take. */
export function fitToSession<Work extends JobFields>(setup: SessionRequest | undefined, work: Work): Work {
  if (setup?.cdp && secretsIn(work).length > 0)
    throw invalid("secrets", "A session with cdp takes no secrets, since its script could read them.");
  if (setup?.browser?.source !== "relayed") return work;
  if (work.isolate) throw invalid("isolate", "In your own browser, the items share its cookies.");
  return { ...work, approve: work.approve ?? "submits" };
}

import { matchesDomain } from "../../base/domains.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Hold } from "../exchanges.ts";

/** What the gate lets through. The rules last until the next action, since a page can navigate late. */
export interface GateRules {
  allowedDomains?: string[] | undefined;
  denyDownloads?: boolean;
  /** Anything but a web page is saved rather than shown. */
  saving?: boolean;
  /** The action is back, forward or reload. */
  noPosts?: boolean;
  /** Every address gives an empty page, and no request leaves. */
  blank?: boolean;
  hold?: Hold | undefined;
}

export const downloadsDenied = (): LegworkError =>
  new LegworkError("blocked_download", "Downloads are denied for this run, so the file was not saved.");

/** Why a page may not be opened, as far as its address tells. The proxy judges where the address leads. */
export function refusalOf(url: URL, lists: (string[] | undefined)[]): LegworkError | undefined {
  if (!/^https?:$/.test(url.protocol))
    return new LegworkError("blocked_url", `Only http and https addresses can be opened, not ${url.protocol}`);
  const list = lists.find((domains) => domains && !matchesDomain(url.hostname, domains));
  return (
    list &&
    new LegworkError(
      "blocked_url",
      `${url.hostname} is not in allowedDomains (${list.slice(0, 5).join(", ")}).`,
    ).because("outside_domains")
  );
}

/** Going back, forward or reloading would have sent a form again. */
export class ResendRefused extends LegworkError {
  constructor(readonly url: string) {
    super("navigation_failed", "That page came from a form, which is never sent again.");
  }
}

import { restorePasswords } from "../../base/address-passwords.ts";
import { matchesDomain } from "../../base/domains.ts";
import { mapStrings, namesIn, stringsIn, substitute, substituteInUrl } from "../../base/templates.ts";
import type { RunContext } from "../context.ts";
import { StepFailure } from "../specialists/tool.ts";
import { shorten } from "../text.ts";

const MAX_SHOWN_VALUE = 500;

/** The secrets that stand anywhere in some data. */
export function secretsIn(run: RunContext, data: unknown): { name: string; domains: string[] }[] {
  const names = new Set(stringsIn(data).flatMap(namesIn));
  return [...names].flatMap((name) => {
    const secret = run.secrets.get(name);
    return secret ? [{ name, domains: secret.domains }] : [];
  });
}

/**
 * The values of the vars in some data, for display. Each is redacted before it is cut, or half a
 * secret could stay.
 */
export function valuesIn({ vars, host }: RunContext, data: unknown): Record<string, string> | undefined {
  const names = stringsIn(data)
    .flatMap(namesIn)
    .filter((name) => vars.has(name));
  const shown = names.map((name) => [name, shorten(host.redactor.text(vars.get(name) ?? ""), MAX_SHOWN_VALUE)]);
  return shown.length > 0 ? Object.fromEntries(shown) : undefined;
}

/** Fills in vars and secrets in one pass. The caller must keep the result to their domains. */
export function expand<Data>(run: RunContext, data: Data, hasAddress = true): Data {
  const lookup = (name: string): string | undefined => run.vars.get(name) ?? run.secrets.get(name)?.reveal();
  return mapStrings(data, (text, key) => {
    const filled = (hasAddress && key === "url" ? substituteInUrl : substitute)(text, lookup);
    return restorePasswords(filled, run.request);
  });
}

/**
 * Refuses to send the secrets in `data` to an address outside their domains. Gives the only host that the request
 * may then reach, since a redirect could carry them on; undefined if there is no secret.
 */
export function confineSecrets(run: RunContext, data: unknown, address: string): string[] | undefined {
  const secrets = secretsIn(run, data);
  const host = URL.parse(address)?.hostname ?? "";
  const stray = secrets.find(({ domains }) => !matchesDomain(host, domains));
  if (stray) {
    throw new StepFailure("blocked_secret", `{{${stray.name}}} may be sent only to ${stray.domains.join(", ")}.`);
  }
  if (secrets.length === 0) return undefined;
  const isAllowed = [run.allowedDomains, run.host.setup.allowedDomains].every(
    (list) => !list || matchesDomain(host, list),
  );
  return isAllowed ? [host] : [];
}

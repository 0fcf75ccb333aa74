import type { Redactor } from "../base/redactor.ts";
import type { RunRequest, RunSettings } from "../contract/runs.ts";

/** What may be kept of a request, and shown: of its secrets only their names and sites. */
export function settingsOf(request: RunRequest, redactor: Redactor): RunSettings {
  const { actions: _actions, secrets, session, ...rest } = request;
  const { clientCertificates: _certificates, proxy: _proxy, ...setup } = session ?? {};
  const sites = Object.entries(secrets ?? {}).map(([name, { domains }]) => [name, { domains }]);
  return {
    ...redactor.deep(rest),
    ...(session && { session: setup }),
    ...(secrets && { secrets: Object.fromEntries(sites) }),
  };
}

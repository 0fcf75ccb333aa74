import { loginsIn } from "../base/address-passwords.ts";
import { Redactor } from "../base/redactor.ts";
import type { RunRequest } from "../contract/runs.ts";

export type NamedSecret = [name: string, value: string];

/** All that must be hidden on account of a request: secrets' values, TOTP seeds and the logins in its addresses. */
export function secretsIn({ secrets = {}, ...rest }: Pick<RunRequest, "secrets">): NamedSecret[] {
  const named = Object.entries(secrets).flatMap(([name, { value, totp, username }]) =>
    [value, totp, username && `${username}:${value}`].flatMap((text): NamedSecret[] => (text ? [[name, text]] : [])),
  );
  return [...named, ...loginsIn(rest).map((login): NamedSecret => ["address.login", login])];
}

export function redactorFor(secrets: NamedSecret[]): Redactor {
  const redactor = new Redactor();
  for (const [name, value] of secrets) redactor.add(name, value);
  return redactor;
}

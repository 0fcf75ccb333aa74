import { Redactor } from "../base/redactor.ts";
import type { RunRequest } from "../contract/runs.ts";

export type NamedSecret = [name: string, value: string];

/** All that must be hidden on account of a request: secrets' values and TOTP seeds. */
export function secretsIn({ secrets = {} }: Pick<RunRequest, "secrets">): NamedSecret[] {
  return Object.entries(secrets).flatMap(([name, { value, totp }]) =>
    [value, totp].flatMap((text): NamedSecret[] => (text ? [[name, text]] : [])),
  );
}

export function redactorFor(secrets: NamedSecret[]): Redactor {
  const redactor = new Redactor();
  for (const [name, value] of secrets) redactor.add(name, value);
  return redactor;
}

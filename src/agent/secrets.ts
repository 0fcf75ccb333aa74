import { Secret, TOTP } from "otpauth";
import { invalid, LegworkError } from "../base/errors.ts";
import type { Redactor } from "../base/redactor.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { HttpLogin } from "../net/types.ts";

export interface RunSecret {
  domains: string[];
  /** Call it at the last moment: a one-time code lives for 30 seconds. */
  reveal(): string;
}

function totpOf(name: string, seed: string): TOTP {
  const base32 = seed.replace(/[\s-]|=+$/g, "").toUpperCase();
  if (!/^[A-Z2-7]{2,}$/.test(base32)) {
    throw new LegworkError("invalid_request", `secrets.${name}.totp: Give a base32 seed (letters A-Z, digits 2-7).`);
  }
  return new TOTP({ secret: Secret.fromBase32(base32) });
}

/** Secrets by the name that stands in braces. The redactor learns each value, seed and code before it can be used. */
export function openSecrets(secrets: RunRequest["secrets"] = {}, redactor: Redactor): Map<string, RunSecret> {
  const opened = new Map<string, RunSecret>();
  for (const [name, { value, totp, username, domains }] of Object.entries(secrets)) {
    if (!value && !totp) throw new LegworkError("invalid_request", `secrets.${name}: Give a value or a totp seed.`);
    if (username && !value) throw invalid(`secrets.${name}`, "A username needs its password in value.");
    if (value) {
      redactor.add(name, value);
      // A page may echo the Authorization header, in which both are encoded as one.
      if (username) redactor.add(name, `${username}:${value}`);
      opened.set(name, { domains, reveal: () => value });
    }
    if (totp) {
      const generator = totpOf(name, totp);
      redactor.add(`${name}.seed`, totp);
      // A recorded recipe cannot know whether its code will be given as a value or as a seed.
      for (const each of value ? [`${name}.totp`] : [`${name}.totp`, name]) {
        opened.set(each, {
          domains,
          reveal(): string {
            const code = generator.generate();
            redactor.add(each, code);
            return code;
          },
        });
      }
    }
  }
  return opened;
}

export function loginsOf(secrets: RunRequest["secrets"] = {}): HttpLogin[] {
  return Object.values(secrets).flatMap(({ username, value: password, domains }) =>
    username && password ? [{ username, password, domains }] : [],
  );
}

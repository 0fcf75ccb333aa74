import type { RunRequest, RunSettings } from "../../contract/runs.ts";
import { textOfValue } from "../ui/layout.tsx";
import { FieldError } from "../ui/problems.ts";

/** What a `{{name}}` stands for. */
export interface Value {
  text: string;
  secret: boolean;
  /** Where a secret may be typed, if its user has said. */
  sites?: string;
  /** Where it was typed last, for a task that names no address. */
  lastSites?: string[];
  /** With this, a secret answers the browser's own login box. */
  username?: string;
  /** The text is an authenticator's setup key, and the code of the moment is typed. */
  isSeed?: boolean;
  /** It is meant to be empty. */
  blank?: boolean;
  /** A list that came from the API, and goes back as one while `text` is unchanged. */
  list?: NonNullable<RunRequest["vars"]>[string];
}

export type Values = Record<string, Value>;

const TOTP = /\.totp$/;
/** These start out locked. Any other can be. */
const SECRET_NAME = /pass(?:word|wort|wd|code|phrase)|^pass$|pwd|secret|token|api.?key|^pin$|\.totp$/i;

export const isCodeSeed = (name: string): boolean => TOTP.test(name);

export function valueNamed(values: Values, name: string): Value {
  return (Object.hasOwn(values, name) && values[name]) || { text: "", secret: SECRET_NAME.test(name) };
}

export const listOf = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

export function sitesOf({ sites = "", lastSites = [] }: Value, hosts: string[]): string[] {
  return [listOf(sites), hosts].find(({ length }) => length > 0) ?? lastSites;
}

const mapValues = (values: Values, change: (value: Value) => Value): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

/** What may be written to the browser's storage. */
export const withoutSecrets = (values: Values): Values =>
  mapValues(values, (value) => (value.secret ? { ...value, text: "" } : value));

/** Empties them all. A secret stays locked, and remembers its sites. */
export const emptied = (values: Values, hosts: string[]): Values =>
  mapValues(values, (value) => ({ text: "", secret: value.secret, lastSites: sitesOf(value, hosts) }));

/** The `vars` and `secrets` of a request. `hostsFor` gives the sites of a secret whose user has named none. */
export function varsAndSecrets(
  names: string[],
  values: Values,
  hostsFor: (name: string) => string[],
): Required<Pick<RunRequest, "vars" | "secrets">> {
  const vars = new Map<string, NonNullable<Value["list"]>>();
  const secrets = new Map<string, NonNullable<RunRequest["secrets"]>[string]>();
  for (const name of names) {
    const value = valueNamed(values, name);
    const { text, secret, blank, username, list } = value;
    if (!text.trim() && (secret || !blank)) throw new FieldError(`vars.${name}`, `{{${name}}} has no value yet.`);
    if (!secret) {
      vars.set(name, list !== undefined && text === textOfValue(list) ? list : text);
      continue;
    }
    const domains = sitesOf(value, hostsFor(name));
    if (domains.length === 0)
      throw new FieldError(
        `vars.${name}`,
        `Give a start address: {{${name}}} is secret, and is typed only on that site.`,
      );
    const owner = name.replace(TOTP, "");
    const given = isCodeSeed(name) || value.isSeed ? { totp: text } : { value: text, username: username || undefined };
    secrets.set(owner, { ...secrets.get(owner), ...given, domains });
  }
  return { vars: Object.fromEntries(vars), secrets: Object.fromEntries(secrets) };
}

/** The values of an earlier request. Its secrets have to be typed again. `named` are the placeholders that it has. */
export function valuesFrom({ vars = {}, secrets = {} }: RunSettings, named: string[]): Values {
  const plain = Object.entries(vars).map(([name, given]): [string, Value] => [
    name,
    { text: textOfValue(given), secret: false, blank: given === "", list: Array.isArray(given) ? given : undefined },
  ]);
  const locked = Object.entries(secrets).flatMap(([owner, { domains }]) => {
    const forms = named.filter((name) => name.replace(TOTP, "") === owner);
    const value = { text: "", secret: true, sites: domains.join(", ") };
    return (forms.length > 0 ? forms : [owner]).map((name): [string, Value] => [name, value]);
  });
  return Object.fromEntries([...plain, ...locked]);
}

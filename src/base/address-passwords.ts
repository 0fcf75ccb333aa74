import { stringsIn } from "./templates.ts";

const MASK = "***";
/** A shorter `user:password`, such as a:b, occurs in ordinary text too. */
const MIN_LOGIN_LENGTH = 6;

const USER = String.raw`[^\s/?#:"<>[]{0,200}`;
/** `example.com:8080/@ana` has a port, and so has `example.com:8080,ana@example.com`. */
const NO_PORT = String.raw`(?!\d{0,5}[/?#,;|)])`;
/** A well-formed password runs to the last `@` before the path. One typed with a bare `/`, `?` or `#` runs to the first. */
const PASSWORD = String.raw`[^\s"<>/?#]{1,4000}|[^\s"<>@]{1,200}`;
const HOST = String.raw`[\p{L}\p{N}_.:[\]-]*[\p{L}\p{N}\]]`;
const LOGIN = new RegExp(`((?:https?|wss?|ftps?)://${USER}:)${NO_PORT}(${PASSWORD})(?=@(${HOST})?)`, "giu");

/** A secret's `{{name}}` gives nothing away. */
const isReal = (password: string): boolean => password !== MASK && !/^\{\{.+\}\}$/.test(password);

const addressesIn = (data: unknown): RegExpExecArray[] =>
  stringsIn(data).flatMap((text) => (text.includes("@") ? [...text.matchAll(LOGIN)] : []));

/** `https://ana:hunter2@example.com` becomes `https://ana:***@example.com`, wherever it stands in a text. */
export function maskPasswords(text: string): string {
  if (!text.includes("@")) return text;
  return text.replace(LOGIN, (whole, start: string, password: string) => (isReal(password) ? start + MASK : whole));
}

export const hasPassword = (data: unknown): boolean => addressesIn(data).length > 0;

/** Undoes `maskPasswords` for the addresses, with the same user and host, that stand somewhere in `given`. */
export function restorePasswords(text: string, given: unknown): string {
  if (!text.includes(`:${MASK}@`)) return text;
  const known = addressesIn(given).filter(([, , password = ""]) => isReal(password));
  return text.replace(LOGIN, (whole, start: string, password: string, host: string | undefined) => {
    const original = known.find((each) => each[1] === start && each[3]?.toLowerCase() === host?.toLowerCase());
    return password === MASK && original ? original[0] : whole;
  });
}

/** An address without a login whose password is masked, since a site would count that as a wrong try. */
export function withoutMaskedLogin(address: string): string {
  return address.replace(/^(\w+:\/\/)[^/?#:]*:\*\*\*@/, "$1");
}

export function percentDecoded(text: string): string {
  return new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? "";
}

/** The `user:password` of each address in some data. A page may echo that encoded, as in a Basic header. */
export function loginsIn(data: unknown): string[] {
  return addressesIn(data)
    .filter(([, , password = ""]) => isReal(password))
    .map(([whole]) => percentDecoded(whole.replace(/^\w+:\/\//, "")))
    .filter(({ length }) => length >= MIN_LOGIN_LENGTH);
}

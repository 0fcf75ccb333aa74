import { createHash, randomBytes } from "node:crypto";
import { matchesDomain } from "../base/domains.ts";
import type { HttpLogin } from "./types.ts";

const HASHES: Record<string, string> = { MD5: "md5", "SHA-256": "sha256", "SHA-512-256": "sha512-256" };
const PARAMETER = /([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;

export const loginFor = ({ hostname }: URL, logins: readonly HttpLogin[]): HttpLogin | undefined =>
  logins.find(({ domains }) => matchesDomain(hostname, domains));

/** Where a name comes twice, the second belongs to the next challenge. */
function parametersOf(challenge: string): Map<string, string> {
  const pairs = [...challenge.matchAll(PARAMETER)].map(([, name = "", quoted, bare = ""]): [string, string] => [
    name.toLowerCase(),
    quoted?.replace(/\\(.)/g, "$1") ?? bare,
  ]);
  return new Map(pairs.reverse());
}

/** RFC 7616, with the protection `auth` or none. */
function digest(challenge: string, { username, password }: HttpLogin, method: string, uri: string): string | undefined {
  const asked = parametersOf(challenge);
  const { realm = "", nonce = "", opaque, algorithm = "MD5" } = Object.fromEntries(asked);
  const hashName = HASHES[algorithm.toUpperCase().replace(/-SESS$/, "")];
  if (!hashName) return undefined;
  const hash = (...parts: string[]): string => createHash(hashName).update(parts.join(":")).digest("hex");
  const cnonce = randomBytes(16).toString("hex");
  const nc = "00000001";
  const hasQop = asked.has("qop");
  const user = hash(username, realm, password);
  const secret = /-sess$/i.test(algorithm) ? hash(user, nonce, cnonce) : user;
  const response = hash(secret, nonce, ...(hasQop ? [nc, cnonce, "auth"] : []), hash(method, uri));
  // A header holds bytes, not characters.
  const name = Buffer.from(username).toString("latin1");
  const quoted = Object.entries({ username: name, realm, nonce, uri, response, opaque, ...(hasQop && { cnonce }) })
    .filter(([, value]) => value !== undefined)
    .map(([field, value = ""]) => `${field}="${value.replace(/["\\]/g, "\\$&")}"`);
  return `Digest ${[...quoted, `algorithm=${algorithm}`, ...(hasQop ? ["qop=auth", `nc=${nc}`] : [])].join(", ")}`;
}

/** The Authorization header that answers a 401's WWW-Authenticate, if it offers Digest or Basic. */
export function answerChallenge(header: string, login: HttpLogin, method: string, url: URL): string | undefined {
  const digestAt = header.search(/(^|,\s*)Digest\s/i);
  const answer = digestAt < 0 ? undefined : digest(header.slice(digestAt), login, method, url.pathname + url.search);
  if (answer || !/(^|,\s*)Basic\b/i.test(header)) return answer;
  return `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`;
}

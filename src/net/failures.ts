import { LegworkError, messageOf } from "../base/errors.ts";

const TRUST_IT =
  "If a private authority signed its certificate, the operator names that authority's in EXTRA_CA_CERTS.";
const IDENTIFY =
  "It wants a client certificate that it accepts: see the session's clientCertificates, or CLIENT_CERTS.";

/** By the error codes of Chrome and of the TLS library. */
const ADVICE: [code: RegExp, advice: string][] = [
  [/CERT_AUTHORITY_INVALID|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|SELF_SIGNED/, TRUST_IT],
  [/CLIENT_AUTH|ALERT_(CERTIFICATE_|BAD_CERTIFICATE|UNKNOWN_CA)/, IDENTIFY],
  [
    /ALERT_HANDSHAKE_FAILURE/,
    "It may want a client certificate: see the session's clientCertificates, or CLIENT_CERTS.",
  ],
  [/CERT_(COMMON_NAME|ALTNAME)_INVALID/, "Its certificate is for another name."],
  [/CERT_(DATE_INVALID|HAS_EXPIRED|NOT_YET_VALID)/, "Its certificate is out of date, or this machine's clock is."],
  [/INVALID_AUTH_CREDENTIALS/, "It asks for an HTTP login: give the run a secret with a username for this host."],
];

export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

/** What to do about a connection that failed with this code, if anything is known. */
export const adviceOn = (code: string): string | undefined => ADVICE.find(([known]) => known.test(code))?.[1];

/** Words a socket's error for users; a failure that is already worded passes through. */
export function connectionFailure(url: URL, error: unknown): LegworkError {
  if (error instanceof LegworkError) return error;
  const message = `The connection to ${url.host} failed: ${messageOf(error)}. ${adviceOn(codeOf(error)) ?? ""}`;
  return new LegworkError("navigation_failed", message.trimEnd());
}

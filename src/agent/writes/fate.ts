import { isSameSite } from "../../base/domains.ts";

import { documentsIn, isRecord } from "../../base/json.ts";
import { isPending, lastHopOf } from "../../browser/exchanges.ts";
import type { Exchange } from "../../browser/types.ts";
import type { Fate } from "../../contract/runs.ts";

export interface Delivery {
  fate: Fate;
  /** How the answer said no, though its status did not. */
  denial?: string;
  /** The site wants a sign-in first. */
  isTurnedAway?: boolean;
}

const REQUEST_TIMEOUT = 408;
/** These redirects send the same request on, so the next answer is the one that counts. */
const RESENDING = new Set([307, 308]);
const PASSWORD_FIELD = /<input[^>]+type=["']?password/i;
const SIGN_IN_PATH = /\/(log|sign)[-_]?[io]n(\/|\.\w+)?$/i;
const ABOUT_ACCOUNT = /(log|sign)[-_]?(in|on|out|off|up)|register|session|password/i;
/** JSON-RPC's and GraphQL's own ways to say that the server broke, perhaps halfway. */
const SERVER_FAULT = /"code":\s*(?:-32603|"INTERNAL_SERVER_ERROR")/;

const isFilled = (value: unknown): boolean =>
  typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);

/** The conventions by which APIs refuse with a 200. These are programmers' names, not the page's language. */
function denialIn(answer: unknown): string | undefined {
  if (Array.isArray(answer)) return answer.length === 1 ? denialIn(answer[0]) : undefined;
  if (!isRecord(answer)) return undefined;
  const flag = ["success", "ok"].find((name) => answer[name] === false);
  if (flag) return `"${flag}": false`;
  if (answer.success === true || answer.ok === true) return undefined;
  if (answer.status === "error" || answer.status === "fail") return `"status": "${answer.status}"`;
  // A record may have a field of this name. A refusal holds little else.
  if (isFilled(answer.error) && Object.keys(answer).length <= 4) return "an error";
  const parts = isRecord(answer.data) ? Object.values(answer.data) : [];
  if (parts.some((part) => isRecord(part) && isFilled(part.userErrors))) return "user errors";
  const hasData = parts.some((part) => part !== null);
  const hasNothingElse = Object.keys(answer).every((name) => ["errors", "data", "extensions"].includes(name));
  return isFilled(answer.errors) && hasNothingElse && !hasData ? "only errors" : undefined;
}

/** A script follows the redirect of an expired session, and gets a 200. */
function ledToSignIn(exchange: Exchange): boolean {
  if (exchange.kind !== "script" || !exchange.redirect) return false;
  const { url, answer = "" } = lastHopOf(exchange);
  const [asked = "", given = ""] = [exchange.url, url].map((each) => URL.parse(each)?.pathname);
  return !ABOUT_ACCOUNT.test(asked) && (PASSWORD_FIELD.test(answer) || SIGN_IN_PATH.test(given));
}

/** The hop whose answer is the site's word on the request. */
export const decidingHopOf = (exchange: Exchange): Exchange =>
  exchange.redirect && RESENDING.has(exchange.status ?? 0) ? decidingHopOf(exchange.redirect) : exchange;

/** Whether a sign-in page was the answer itself. If it came after another page of the site's, the work may be done. */
export function isLedStraight(exchange: Exchange): boolean {
  const next = decidingHopOf(exchange).redirect;
  return !next?.redirect || !isSameSite(next.url, exchange.url) || SIGN_IN_PATH.test(new URL(next.url).pathname);
}

export const turnedAway = (isCertain: boolean): Delivery => ({
  fate: isCertain ? "refused" : "unknown",
  denial: "the way to a sign-in page",
  isTurnedAway: true,
});

/** What the network alone says became of an exchange. After a 5xx the site may have done the work all the same. */
export function judgeExchange(exchange: Exchange): Delivery {
  const { state, status = 0, answer = "" } = decidingHopOf(exchange);
  if (decidingHopOf(exchange).wasNeverSent) return { fate: "refused" };
  if (state !== "answered" || status >= 500 || status === REQUEST_TIMEOUT) return { fate: "unknown" };
  if (status >= 400) return { fate: "refused", isTurnedAway: status === 401 };
  if (ledToSignIn(exchange)) return turnedAway(isLedStraight(exchange));
  const [denial] = documentsIn(answer).flatMap((document) => denialIn(document) ?? []);
  if (!denial) return { fate: "accepted" };
  return { fate: SERVER_FAULT.test(answer) ? "unknown" : "refused", denial };
}

export function describeExchange(exchange: Exchange): string {
  const { method, url, kind } = exchange;
  const { state, status } = decidingHopOf(exchange);
  const { denial } = judgeExchange(exchange);
  const subject = `${kind === "socket" ? "the message to" : method} ${URL.parse(url)?.pathname ?? url}`;
  if (decidingHopOf(exchange).wasNeverSent) return `${subject} found no connection`;
  if (state !== "answered") return `${subject} ${isPending(exchange) ? "has no answer yet" : "got no answer"}`;
  return `${subject} ${status ? `returned ${status}` : "was answered"}${denial ? ` with ${denial}` : ""}`;
}

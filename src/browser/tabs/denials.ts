import { isRecord } from "../../base/json.ts";

/** A larger answer is data, and Chrome is not asked to keep it. */
export const MAX_ANSWER_BYTES = 8000;

const SIGN_IN = /\/(log|sign)[-_]?[io]n(\/|\.\w+)?$/i;

/** Many APIs, and all of GraphQL, answer 200 to what they refuse. Only the shape is told: the words are the site's. */
export function denialIn(body: string): string | undefined {
  let answer: unknown;
  try {
    answer = JSON.parse(body);
  } catch {
    return undefined;
  }
  if (!isRecord(answer)) return undefined;
  const flag = ["success", "ok"].find((name) => answer[name] === false);
  if (flag) return `"${flag}": false`;
  const hasData = isRecord(answer.data) && Object.values(answer.data).some((part) => part !== null);
  const onlyErrors = Object.keys(answer).every((name) => ["errors", "data", "extensions"].includes(name));
  return Array.isArray(answer.errors) && answer.errors.length > 0 && onlyErrors && !hasData ? "only errors" : undefined;
}

/** A script follows the redirect of an expired session, and gets a 200. */
export function denialByRedirect(from: string, to: string): string | undefined {
  const [asked = "", given = ""] = [from, to].map((url) => URL.parse(url)?.pathname);
  const isAboutAccount = /(log|sign)[-_]?(in|on|out|off|up)|register|session|password/i.test(asked);
  return SIGN_IN.test(given) && !isAboutAccount ? "the way to a sign-in page" : undefined;
}

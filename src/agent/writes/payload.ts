import { unescape as unescapeQuery } from "node:querystring";
import { isRecord, parseJson } from "../../base/json.ts";
import type { Exchange } from "../../browser/types.ts";
import { normalize } from "../../text/normalize.ts";
import { occurrences } from "../../text/phrases.ts";

export type SentRequest = Pick<Exchange, "method" | "url" | "body">;
type Parameter = [name: string, value: string];

/** A shorter value stands inside another by chance. */
const MIN_PART = 3;
/** An editor may mark up a long text, so only its start is sought. */
const START = 40;
const MULTIPART = /name="([^"]*)"(?:; filename="([^"]*)")?\r\n(?:[^\r\n]+\r\n)*\r\n([\s\S]*?)\r\n--/g;
/** New with each request, and no part of what it says: a nonce, an idempotency key, a time. */
const TOKEN = /^(?=.*\d)[\w+/=.:-]{10,200}$/;

function parametersIn(data: unknown, name: string): Parameter[] {
  if (typeof data === "object" && data !== null) {
    return Object.entries(data).flatMap(([key, value]) => parametersIn(value, `${name}.${key}`));
  }
  const nested = typeof data === "string" && /^[[{]/.test(data) ? parseJson(data) : undefined;
  return nested === undefined ? [[name, String(data)]] : parametersIn(nested, name);
}

function pairsIn(body: string): [string, unknown][] {
  if (body.startsWith("--"))
    return [...body.matchAll(MULTIPART)].map(([, name = "", file, text]) => [name, file ?? text]);
  if (/^[^\s={["]+=\S*$/.test(body)) return [...new URLSearchParams(body)];
  // Socket.IO puts digits before its JSON.
  return [["", parseJson(body.replace(/^\d+(?=[[{])/, "")) ?? body]];
}

const known = new WeakMap<SentRequest, Parameter[]>();

/** The named values in a request's query and body, however they are encoded. */
function parametersOf(sent: SentRequest): Parameter[] {
  const cached = known.get(sent);
  if (cached) return cached;
  const pairs = [...(URL.parse(sent.url)?.searchParams ?? []), ...(sent.body ? pairsIn(sent.body) : [])];
  const parameters = pairs.flatMap(([name, value]) => parametersIn(value, name));
  const normalized = parameters.map(([name, value]): Parameter => [name, normalize(value)]);
  known.set(sent, normalized);
  return normalized;
}

/** Whether a request holds a value in its path, query or body. */
export function carries(sent: SentRequest, value: string): boolean {
  const wanted = normalize(value);
  const segments = (URL.parse(sent.url)?.pathname ?? "").split("/").map((each) => normalize(unescapeQuery(each)));
  const texts = [...segments, ...parametersOf(sent).map(([, text]) => text)];
  if (wanted.length < MIN_PART) return wanted !== "" && texts.includes(wanted);
  if (wanted.length > START) return texts.some((text) => text.includes(wanted.slice(0, START)));
  return texts.some((text) => occurrences(text, wanted) > 0);
}

/** Host and path. */
export function endpointOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? parsed.host + parsed.pathname : url;
}

/** Whether two requests ask for the same thing. Tokens are left aside, unless the user entered them. */
export function isSameRequest(a: SentRequest, b: SentRequest, entered: string[]): boolean {
  const own = new Set(entered.map(normalize));
  const meaningOf = (sent: SentRequest): Parameter[] => {
    const parameters = parametersOf(sent);
    const isCall = parameters.some(([name]) => name === ".jsonrpc");
    return parameters.filter(([name, value]) => own.has(value) || !(TOKEN.test(value) || (isCall && name === ".id")));
  };
  return a.method === b.method && endpointOf(a.url) === endpointOf(b.url) && Bun.deepEquals(meaningOf(a), meaningOf(b));
}

/** GraphQL says in the request itself whether it only reads. */
export function isGraphQlQuery({ body = "" }: SentRequest): boolean {
  const operations = [parseJson(body)].flat();
  const onlyReads = (operation: unknown): boolean =>
    isRecord(operation) &&
    typeof operation.query === "string" &&
    /^\s*(?:query\b[^{]*)?\{/.test(operation.query) &&
    !/\bmutation\b/.test(operation.query);
  return operations.length > 0 && operations.every(onlyReads);
}

import { type IncomingMessage, request } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { unlessAborted } from "../base/deadline.ts";
import { matchesDomain } from "../base/domains.ts";
import { LegworkError, messageOf } from "../base/errors.ts";
import { answerChallenge, loginFor } from "./challenges.ts";
import { connectionFailure } from "./failures.ts";
import { MAX_HEADER_BYTES } from "./forward.ts";
import { createRoute, PLAIN_NETWORK, type Route } from "./route.ts";
import { basicAuthorization } from "./sockets.ts";
import type { AddressPolicy, EgressRules, HttpLogin } from "./types.ts";

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** The headers that follow a redirect to another origin. Any other may be a credential. */
const HARMLESS_HEADERS = new Set(["accept", "accept-encoding", "accept-language", "content-type", "user-agent"]);
const DEFAULT_HEADERS = {
  accept: "*/*",
  "accept-encoding": "gzip, br",
  "accept-language": "en-US,en;q=0.9",
  "user-agent": "Legwork",
};
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

export interface FetchOptions extends EgressRules {
  method?: string;
  headers?: Record<string, string>;
  /** More headers for each hop, such as that address's cookies. It may throw to refuse the hop. */
  headersFor?(url: URL): Promise<Record<string, string>> | Record<string, string>;
  body?: string | Uint8Array;
  allowedDomains?: string[];
  logins?: HttpLogin[];
  /** `manual` returns a redirect as it is. */
  redirect?: "follow" | "manual";
  /** Called before a redirect is followed or refused: by then the site has had the request. */
  onRedirect?(): void;
  /** Of the decoded body; 10 MB by default. */
  maxBytes?: number;
  /** For the whole exchange; 30 s by default. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Fetched {
  /** After redirects. */
  url: string;
  status: number;
  headers: Headers;
  body: Blob;
}

/** Any status is an answer. Throws `blocked_url`, `navigation_failed`, `timeout`, `limit_exceeded` or the signal's reason. */
export type GuardedFetch = (url: string, options?: FetchOptions) => Promise<Fetched>;

interface Hop {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

function checkedUrl(address: string, base: URL | undefined, allowedDomains: string[] | undefined): URL {
  const url = URL.parse(address, base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new LegworkError("blocked_url", `Only http and https addresses can be fetched: ${address.slice(0, 200)}`);
  }
  if (allowedDomains && !matchesDomain(url.hostname, allowedDomains)) {
    throw new LegworkError("blocked_url", `${url.hostname} is not in this session's allowedDomains.`);
  }
  return url;
}

function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  try {
    return Object.fromEntries(new Headers(headers));
  } catch (error) {
    throw new LegworkError("navigation_failed", `A header cannot be sent: ${messageOf(error)}`);
  }
}

async function send(route: Route, { url, method, headers, body }: Hop, signal: AbortSignal): Promise<IncomingMessage> {
  const socket = await route.open(url, signal);
  signal.addEventListener("abort", () => socket.destroy(), { once: true });
  signal.throwIfAborted();
  const envelope = route.envelope(url, url.pathname + url.search);
  const { "transfer-encoding": _, "content-length": __, ...given } = headers;
  const all = {
    ...(url.username && { authorization: basicAuthorization(url) }),
    ...given,
    ...envelope.headers,
    ...(body !== undefined && { "content-length": Buffer.byteLength(body) }),
    host: url.host,
    connection: "close",
  };
  return new Promise((resolve, reject) => {
    const options = { method, path: envelope.path, headers: all, maxHeaderSize: MAX_HEADER_BYTES };
    request({ ...options, createConnection: () => socket }, resolve)
      .on("error", reject)
      .end(body);
  });
}

/** A login is given only when it is asked for, and only once. */
async function sendWithLogin(
  route: Route,
  hop: Hop,
  login: HttpLogin | undefined,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const answer = await send(route, hop, signal);
  const challenge = answer.statusCode === 401 ? answer.headers["www-authenticate"] : undefined;
  const authorization = login && challenge && answerChallenge(challenge, login, hop.method, hop.url);
  if (!authorization) return answer;
  answer.destroy();
  return send(route, { ...hop, headers: { ...hop.headers, authorization } }, signal);
}

function redirected(hop: Hop, status: number, url: URL): Hop {
  const kept = Object.entries(hop.headers).filter(
    ([name]) => url.origin === hop.url.origin || HARMLESS_HEADERS.has(name),
  );
  if (status >= 307 || hop.method === "HEAD") return { ...hop, url, headers: Object.fromEntries(kept) };
  return { url, method: "GET", headers: Object.fromEntries(kept.filter(([name]) => name !== "content-type")) };
}

async function collect({ url, method }: Hop, answer: IncomingMessage, maxBytes: number): Promise<Fetched> {
  const status = answer.statusCode ?? 502;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(answer.headers)) {
    for (const value of [values].flat()) headers.append(name, value);
  }
  const isEmpty = method === "HEAD" || status === 204 || status === 304 || headers.get("content-length") === "0";
  const decoder = isEmpty ? undefined : DECODERS.get(headers.get("content-encoding")?.toLowerCase() ?? "");
  const decoded: Readable = decoder ? pipeline(answer, decoder(), () => {}) : answer;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of decoded) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new LegworkError("limit_exceeded", `The answer from ${url.host} is larger than ${maxBytes} bytes.`);
    }
    chunks.push(chunk);
  }
  return { url: url.href, status, headers, body: new Blob(chunks, { type: headers.get("content-type") ?? "" }) };
}

export function createGuardedFetch(policy: AddressPolicy, network = PLAIN_NETWORK): GuardedFetch {
  async function follow(first: Hop, options: FetchOptions, signal: AbortSignal): Promise<Fetched> {
    const route = createRoute(policy, options, network);
    let hop = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const headers = { ...hop.headers, ...lowerCased(await options.headersFor?.(hop.url)) };
      try {
        const answer = await sendWithLogin(route, { ...hop, headers }, loginFor(hop.url, options.logins ?? []), signal);
        const {
          statusCode = 0,
          headers: { location },
        } = answer;
        if (!location || !REDIRECTS.has(statusCode) || options.redirect === "manual") {
          return await collect(hop, answer, options.maxBytes ?? 10_000_000);
        }
        answer.destroy();
        options.onRedirect?.();
        hop = redirected(hop, statusCode, checkedUrl(location, hop.url, options.allowedDomains));
      } catch (error) {
        throw connectionFailure(hop.url, error);
      }
    }
    throw new LegworkError("navigation_failed", `${first.url.host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  return async (address, options = {}) => {
    const { method = "GET", body, timeoutMs = 30_000 } = options;
    const url = checkedUrl(address, undefined, options.allowedDomains);
    const headers = { ...DEFAULT_HEADERS, ...lowerCased(options.headers) };
    const over = new AbortController();
    const signal = options.signal ? AbortSignal.any([options.signal, over.signal]) : over.signal;
    const late = new LegworkError("timeout", `${url.host} did not answer within ${timeoutMs} ms.`);
    const timer = setTimeout(() => over.abort(late), timeoutMs);
    try {
      return await unlessAborted(follow({ url, method: method.toUpperCase(), headers, body }, options, signal), signal);
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  };
}

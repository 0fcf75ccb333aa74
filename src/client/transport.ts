import type { Failure } from "../contract/errors.ts";
import { API_ROOT } from "../contract/paths.ts";
import { ApiError, ConnectionError } from "./errors.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const PASSING_FAULTS = [502, 503, 504];

export interface ClientOptions {
  /** The server's origin. Default: http://localhost:3000. */
  url?: string;
  /** An API key, or a session's token. */
  apiKey: string;
  /** How often a request is tried again after a network fault, 429, 502, 503 or 504. Default: 4. */
  retries?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface CreateOptions extends CallOptions {
  /** Made at random unless given. Give your own to stay safe across restarts of your program. */
  idempotencyKey?: string;
}

export interface RequestOptions extends CallOptions {
  query?: Record<string, string | number | boolean | undefined>;
  /** A Blob or FormData goes as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export const backoffMs = (attempt: number): number =>
  Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** attempt) * (0.75 + Math.random() / 2);

/** A template tag that keeps each value inside its own segment of the path. */
export const route = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function refusalOf(response: Response): Promise<ApiError> {
  const body: { error?: Failure } | null = await response.json().catch(() => null);
  const foreign: Failure = { code: "unavailable", message: `${response.url} answered ${response.status}.` };
  return new ApiError(response.status, body?.error?.code ? body.error : foreign);
}

/** Authenticated requests, tried again wherever that cannot do the work twice. */
export class Transport {
  readonly url: string;
  readonly retries: number;
  readonly #apiKey: string;
  readonly #fetch: NonNullable<ClientOptions["fetch"]>;

  constructor({ url = "http://localhost:3000", apiKey, retries = 4, fetch: send }: ClientOptions) {
    if (!/^https?:\/\//i.test(url))
      throw new TypeError(`The server's address must start with http(s)://, not "${url}".`);
    this.url = url.replace(/\/+$/, "");
    this.retries = retries;
    this.#apiKey = apiKey;
    this.#fetch = send ?? ((address, init) => fetch(address, init));
  }

  /** `path` is under /api/v1, unless it starts with that already, as a file's `url` does. */
  async send(method: string, path: string, options: RequestOptions = {}): Promise<Response> {
    const { signal } = options;
    const address = this.#address(path, options);
    const init = this.#init(method, options);
    const repeatable = method !== "POST" || options.headers?.["idempotency-key"] !== undefined;
    for (let attempt = 0; ; attempt++) {
      const mayRetry = attempt < this.retries;
      const response = await this.#fetch(address, init).catch((cause: unknown) => {
        signal?.throwIfAborted();
        if (!mayRetry || !repeatable) throw new ConnectionError(this.url, cause);
      });
      if (response?.ok) return response;
      const askedMs = Number(response?.headers.get("retry-after")) * 1000;
      if (response) {
        const refusal = await refusalOf(response);
        const passing = refusal.status === 429 || (repeatable && PASSING_FAULTS.includes(refusal.status));
        if (!mayRetry || !passing || askedMs > 2 * LONGEST_PAUSE_MS) throw refusal;
      }
      await pause(askedMs || backoffMs(attempt), signal);
    }
  }

  async json<Answer>(method: string, path: string, options?: RequestOptions): Promise<Answer> {
    return (await this.send(method, path, options)).json();
  }

  /** A POST under an idempotency key, so that a retry cannot create a second one. */
  create<Answer>(path: string, body: unknown, { idempotencyKey, signal }: CreateOptions = {}): Promise<Answer> {
    return this.json("POST", path, { body, signal, headers: { "idempotency-key": idempotencyKey ?? randomKey() } });
  }

  async blob(path: string, options?: RequestOptions): Promise<Blob> {
    return (await this.send("GET", path, options)).blob();
  }

  /** A request whose answer holds nothing to return. */
  async command(method: string, path: string, body?: unknown): Promise<void> {
    await (await this.send(method, path, { body })).arrayBuffer();
  }

  #address(path: string, { query = {} }: RequestOptions): string {
    const address = new URL(this.url + (path.startsWith(API_ROOT) ? path : API_ROOT + path));
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) address.searchParams.set(name, String(value));
    }
    return address.href;
  }

  #init(method: string, { body, headers: extra, signal }: RequestOptions): RequestInit {
    const headers = new Headers({ authorization: `Bearer ${this.#apiKey}`, ...extra });
    if (body === undefined || body instanceof Blob || body instanceof FormData)
      return { method, headers, body, signal };
    headers.set("content-type", "application/json");
    return { method, headers, body: JSON.stringify(body), signal };
  }
}

import { createContext, use } from "react";
import useSWR, { type SWRResponse } from "swr";
import useSWRInfinite from "swr/infinite";
import { ApiError, Legwork, type Page } from "../client/index.ts";
import { pause, Transport } from "../client/transport.ts";

export interface Api {
  legwork: Legwork;
  /** For the routes that only the console streams. */
  transport: Transport;
  /** In Prometheus's text format. */
  readMetrics(): Promise<string>;
}

/** `onRefused` is called when the server no longer knows the key, whichever request finds that out. */
export function createApi(apiKey: string, onRefused?: () => void): Api {
  async function send(address: string, init: RequestInit): Promise<Response> {
    // Handing a browser back must outlive a page that is being closed.
    const response = await fetch(address, { ...init, keepalive: address.endsWith("/control") });
    if (response.status === 401) onRefused?.();
    return response;
  }
  async function readMetrics(): Promise<string> {
    const response = await send("/metrics", { headers: { authorization: `Bearer ${apiKey}` } });
    if (!response.ok) throw new Error(`The metrics could not be read (${response.status}).`);
    return response.text();
  }
  const options = { url: location.origin, apiKey, fetch: send };
  return { legwork: new Legwork(options), transport: new Transport(options), readMetrics };
}

export const ApiContext = createContext<Api | undefined>(undefined);

export function useApi(): Api {
  const api = use(ApiContext);
  if (!api) throw new Error("The API is only available once signed in.");
  return api;
}

/** The answer of a GET, kept fresh; an undefined `path` asks for nothing. */
export function useGet<Answer>(
  path: string | undefined,
  refreshInterval?: (answer: Answer | undefined) => number,
): SWRResponse<Answer, Error> {
  const { legwork } = useApi();
  return useSWR(path, (key: string) => legwork.request<Answer>("GET", key), { refreshInterval });
}

export interface List<Item> {
  items: Item[] | undefined;
  error: Error | undefined;
  /** Set while there are further pages. */
  loadMore?: () => void;
  reload(): Promise<unknown>;
}

export function useList<Item>(path: string | undefined, refreshInterval = 0): List<Item> {
  const { legwork } = useApi();
  const pathAfter = (_: number, before: Page<Item> | null): string | null => {
    if (!path || !before) return path ?? null;
    return (
      before.nextCursor && `${path}${path.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(before.nextCursor)}`
    );
  };
  const fetchPage = (key: string): Promise<Page<Item>> => legwork.request("GET", key);
  const options = { refreshInterval, revalidateAll: true, revalidateOnMount: true };
  const { data, error, size, setSize, mutate } = useSWRInfinite<Page<Item>, Error>(pathAfter, fetchPage, options);
  return {
    items: data?.flatMap((page) => page.data),
    error,
    loadMore: data?.at(-1)?.nextCursor ? () => setSize(size + 1) : undefined,
    reload: () => mutate(),
  };
}

/** Whether asking again later may help: the server is away, and has not said no. */
export const isPassing = (error: unknown): boolean =>
  !(error instanceof ApiError) || error.status >= 500 || error.status === 429;

export const RECONNECT_MS = 1500;

/** Follows a stream to its end, through outages of any length. It throws what the server refuses. */
export async function reconnecting(follow: () => Promise<void>, signal: AbortSignal): Promise<void> {
  for (;;) {
    try {
      return await follow();
    } catch (error) {
      if (!isPassing(error)) throw error;
      await pause(RECONNECT_MS, signal);
    }
  }
}

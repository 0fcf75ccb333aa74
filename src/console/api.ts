import { createContext, use, useState } from "react";
import useSWR, { type SWRResponse } from "swr";
import useSWRInfinite from "swr/infinite";
import { Legwork, type Page } from "../client/index.ts";
import { Transport } from "../client/transport.ts";

export interface Api {
  legwork: Legwork;
  /** For the routes that only the console streams. */
  transport: Transport;
}

export function createApi(apiKey: string): Api {
  const options = { url: location.origin, apiKey };
  return { legwork: new Legwork(options), transport: new Transport(options) };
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

export function useList<Item>(path: string, refreshInterval = 0): List<Item> {
  const { legwork } = useApi();
  const pathAfter = (_: number, before: Page<Item> | null): string | null => {
    if (!before) return path;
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

export interface Attempt {
  busy: boolean;
  error: Error | undefined;
  attempt(work: () => unknown): Promise<void>;
}

/** Runs what a button asks for, and keeps its failure for showing. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, "attempt">>({ busy: false, error: undefined });
  async function attempt(work: () => unknown): Promise<void> {
    setState({ busy: true, error: undefined });
    try {
      await work();
      setState({ busy: false, error: undefined });
    } catch (error) {
      setState({ busy: false, error: asError(error) });
    }
  }
  return { ...state, attempt };
}

export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(String(thrown)));

// The panel's ways to the server: with the pairing's credential, and with the token of a tab's session.
import { createContext, type ReactNode, use, useEffect, useMemo } from "react";
import useSWR, { SWRConfig, type SWRConfiguration, type SWRResponse } from "swr";
import { ApiError, Legwork } from "../../../src/client/index.ts";
import { allOf } from "../../../src/client/pages.ts";
import { Transport } from "../../../src/client/transport.ts";
import { type Api, ApiContext, isPassing, RECONNECT_MS } from "../../../src/console/api.ts";
import type { Pairing } from "../../../src/contract/pairings.ts";
import type { Recipe } from "../../../src/contract/recipes.ts";
import { order } from "../orders.ts";
import { type HandOver, handOversItem, type OwnPairing } from "../state.ts";
import { useWakefulWorker } from "./use-browser.ts";

const CHECK_MS = 5000;
const FETCHING: SWRConfiguration = {
  provider: () => new Map(),
  dedupingInterval: 0,
  onErrorRetry: (error, _key, _config, revalidate) => isPassing(error) && setTimeout(revalidate, RECONNECT_MS),
};

const PairedContext = createContext<(OwnPairing & Api) | undefined>(undefined);

function apiWith(url: string, apiKey: string, send?: (address: string, init: RequestInit) => Promise<Response>): Api {
  const options = { url, apiKey, fetch: send, retries: 2 };
  const readMetrics = (): Promise<string> => Promise.reject(new Error("The metrics need an API key."));
  return { legwork: new Legwork(options), transport: new Transport(options), readMetrics };
}

export function usePaired(): OwnPairing & Api {
  const paired = use(PairedContext);
  if (!paired) throw new Error("The server is only known once the browser is paired.");
  return paired;
}

export function WithPairing({ pairing, children }: { pairing: OwnPairing; children: ReactNode }): ReactNode {
  const paired = useMemo(() => ({ ...pairing, ...apiWith(pairing.url, pairing.credential) }), [pairing]);
  return (
    <PairedContext value={paired}>
      <ApiContext value={paired}>
        <SWRConfig value={FETCHING}>{children}</SWRConfig>
      </ApiContext>
    </PairedContext>
  );
}

/** Within it, the console's components work in this tab's session. Key it by the session. */
export function WithSession({ handOver, children }: { handOver: HandOver; children: ReactNode }): ReactNode {
  const { url } = usePaired();
  const { token, tabId } = handOver;
  useWakefulWorker();
  const api = useMemo(
    () =>
      apiWith(url, token, async (address, init) => {
        // Whatever the user starts here ends the halt that their Stop began.
        if (init.method === "POST" && !address.endsWith("/stop")) await order({ type: "goOn", tabId });
        const response = await fetch(address, init);
        if (response.status === 401) await order({ type: "takeBack", tabId });
        return response;
      }),
    [url, token, tabId],
  );
  return (
    <ApiContext value={api}>
      <SWRConfig value={FETCHING}>{children}</SWRConfig>
    </ApiContext>
  );
}

export type Connection = "connecting" | "connected" | "unreachable" | "revoked";

export function useConnection(): Connection {
  const { url, credential } = usePaired();
  const ask = (): Promise<Pairing> => new Transport({ url, apiKey: credential, retries: 0 }).json("GET", "/extension");
  const { data, error, mutate } = useSWR("pairing", ask, { refreshInterval: CHECK_MS });
  // A tab that is given back unasked may be the first sign of a revoked pairing.
  useEffect(() => handOversItem.watch((now, before) => now.length < before.length && void mutate()), [mutate]);
  if (error) return error instanceof ApiError && error.status === 401 ? "revoked" : "unreachable";
  return data ? "connected" : "connecting";
}

/** The recipes that start on a site, or failing an address of their own, may work on its host. */
export function useRecipesFor(site: string | undefined): SWRResponse<Recipe[], Error> {
  const { transport } = usePaired();
  const isOfSite = ({ url = "", domains }: Recipe): boolean => {
    const start = URL.parse(url)?.origin;
    return start && !start.includes("{") ? start === site : domains.includes(new URL(site ?? "").hostname);
  };
  return useSWR(site && ["recipes", site], async () =>
    (await allOf<Recipe>(transport, "/extension/recipes")).filter(isOfSite),
  );
}

/** For the files of sessions that have ended: their signed links open only with no credential. */
export function useSignedLinks(): Api {
  const { url } = usePaired();
  return useMemo(() => apiWith(url, "none", (address) => fetch(address)), [url]);
}

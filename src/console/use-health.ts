import useSWR, { type SWRResponse } from "swr";
import type { Health } from "../contract/health.ts";
import { API_ROOT } from "../contract/paths.ts";

/** A server that is down answers 503, and says why all the same. */
const readHealth = async (): Promise<Health> => (await fetch(`${API_ROOT}/health`)).json();

export const useHealth = (refreshInterval = 0): SWRResponse<Health, Error> =>
  useSWR("health", readHealth, { refreshInterval });

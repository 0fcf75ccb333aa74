import type { Key, Tenant } from "../../contract/tenants.ts";
import { useGet, useList } from "../api.ts";

export const OPERATOR = "operator";

export const useIsOperator = (): boolean => useGet<Tenant>("/tenant").data?.operator === true;

/** Gives a key's name for its id, or the id where the name is not known. */
export function useKeyNames(): (id: string) => string {
  const { items = [] } = useList<Key>(useIsOperator() ? "/keys?revoked=true&limit=1000" : undefined);
  const own = useGet<Tenant>("/tenant").data;
  return (id) => (id === OPERATOR ? "Operator" : ([own, ...items].find((key) => key?.id === id)?.name ?? id));
}

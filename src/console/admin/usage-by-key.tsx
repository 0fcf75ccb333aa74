import type { ReactNode } from "react";
import type { UsageOfKey } from "../../client/index.ts";
import { useList } from "../api.ts";
import { Caption } from "../ui/layout.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { describeCost } from "./amounts.ts";

export const KeyLink = ({ id, name, revokedAt }: Pick<UsageOfKey, "id" | "name" | "revokedAt">): ReactNode => (
  <>
    <RowLink href={`/keys/${id}`}>{name}</RowLink>
    {revokedAt && <span className="text-muted"> (revoked)</span>}
  </>
);

const COLUMNS: Column<UsageOfKey>[] = [
  { title: "Key", kind: "main", cell: (key) => <KeyLink {...key} /> },
  { title: "Runs", cell: ({ usage }) => usage.runs.toLocaleString() },
  { title: "Calls", cell: ({ usage }) => usage.modelCalls.toLocaleString() },
  { title: "Input tokens", kind: "extra", cell: ({ usage }) => usage.inputTokens.toLocaleString() },
  { title: "Output tokens", kind: "extra", cell: ({ usage }) => usage.outputTokens.toLocaleString() },
];
const COST: Column<UsageOfKey> = { title: "Cost", cell: ({ usage }) => describeCost(usage.cost) };

export function UsageByKey(): ReactNode {
  const list = useList<UsageOfKey>("/usage/keys");
  const hasPrices = list.items?.[0]?.usage.cost !== undefined;
  const unpriced = list.items?.reduce((sum, { usage }) => sum + (usage.unpricedCalls ?? 0), 0) ?? 0;
  return (
    <>
      <Caption>All keys</Caption>
      <Table list={list} keyOf={(key) => key.id} columns={hasPrices ? [...COLUMNS, COST] : COLUMNS} empty={null} />
      {list.items && !hasPrices && <p className="text-muted text-xs">Set MODEL_PRICES to see what the calls cost.</p>}
      {unpriced > 0 && (
        <p className="text-muted text-xs">
          Calls left out of the cost, since MODEL_PRICES lacks their model: {unpriced}.
        </p>
      )}
    </>
  );
}

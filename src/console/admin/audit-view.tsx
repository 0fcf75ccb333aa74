import { type ReactNode, useState } from "react";
import type { AuditEntry } from "../../client/index.ts";
import { useList } from "../api.ts";
import { Choice } from "../ui/controls.tsx";
import { Empty, textOfValue, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useIsOperator, useKeyNames } from "./use-operator.ts";

const REFRESH_MS = 3000;
const ACTIONS: Record<AuditEntry["action"], string> = {
  "key.created": "Key made",
  "key.edited": "Name or limits changed",
  "key.rotated": "Key replaced",
  "key.revoked": "Key revoked",
  "key.erased": "Data deleted",
  "key.stopped": "All work stopped",
  "run.approved": "Step approved",
  "run.denied": "Step denied",
  "run.stopped": "Run stopped",
  "run.deleted": "Run deleted",
  "job.forced": "Retry forced",
  "job.marked": "Row marked",
  "job.stopped": "Job stopped",
  "job.deleted": "Job deleted",
  "recipe.edited": "Recipe edited",
  "recipe.imported": "Recipe imported",
  "recipe.recorded": "Recipe recorded",
  "recipe.deleted": "Recipe deleted",
  "pairing.created": "Browser paired",
  "pairing.revoked": "Pairing revoked",
  "schedule.deleted": "Schedule deleted",
  "session.ended": "Session ended",
  "restore.resumed": "Resumed after a restore",
  "secret.rotated": "Secret changed",
};

function detailsOf({ subject, keyId, details }: AuditEntry): string {
  const pairs = Object.entries(details).map(([name, value]) => `${name}: ${textOfValue(value)}`);
  return [...(subject === keyId ? [] : [subject]), ...pairs].join(" · ");
}

export function AuditTable({ keyId = "", action = "" }: { keyId?: string; action?: string }): ReactNode {
  const query = new URLSearchParams({ limit: "50", ...(keyId && { keyId }), ...(action && { action }) });
  const list = useList<AuditEntry>(`/audit?${query}`, REFRESH_MS);
  const nameOf = useKeyNames();
  const showsKey = useIsOperator() && !keyId;
  const whatOf = (entry: AuditEntry): ReactNode => (
    <>
      <p className="truncate">
        <b className="font-medium">{ACTIONS[entry.action]}</b>
        {showsKey && ` · ${nameOf(entry.keyId)}`}
      </p>
      <p className="wrap-anywhere line-clamp-3 whitespace-normal text-muted text-xs">
        <span className="md:hidden">By {nameOf(entry.actor)} · </span>
        {detailsOf(entry)}
      </p>
    </>
  );
  const columns: Column<AuditEntry>[] = [
    { title: "What", kind: "main", cell: whatOf },
    { title: "By", kind: "extra", cell: (entry) => nameOf(entry.actor) },
    { title: "When", cell: (entry) => <Time at={entry.createdAt} /> },
  ];
  const empty = <Empty icon="check" title="Nothing is on record" />;
  return <Table list={list} keyOf={(entry) => entry.id} columns={columns} empty={empty} />;
}

export function AuditView(): ReactNode {
  const [action, setAction] = useState("");
  const filter = (
    <div>
      <Choice
        aria-label="Kind"
        options={[["", "Any kind"], ...Object.entries(ACTIONS)]}
        value={action}
        onChange={setAction}
      />
    </div>
  );
  return (
    <View title="Audit trail" lead="Who changed keys and recipes, approved steps and forced retries." actions={filter}>
      <AuditTable action={action} />
    </View>
  );
}

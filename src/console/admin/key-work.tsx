import { type ReactNode, useState } from "react";
import type { Job, Run } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { Schedule } from "../../contract/schedules.ts";
import type { Session } from "../../contract/sessions.ts";
import { useApi, useList } from "../api.ts";
import { ActionButton, Button } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Empty } from "../ui/layout.tsx";
import { Status, Time } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";

const REFRESH_MS = 3000;
const KINDS = { runs: "Runs", jobs: "Jobs", schedules: "Schedules", sessions: "Sessions" };

type Kind = keyof typeof KINDS;
type Work = Run | Job | Schedule | Session;

const titleOf = (work: Work): string => ("task" in work && work.task) || work.id;

function detailOf(work: Work): string {
  if ("counts" in work) return `${work.counts.succeeded} of ${work.counts.total} rows`;
  if ("browser" in work) return work.browser;
  return work.error?.code ?? "";
}

function WorkTable({ keyId, kind }: { keyId: string; kind: Kind }): ReactNode {
  const { legwork } = useApi();
  const path = route`/keys/${keyId}/${kind}`;
  const list = useList<Work>(`${path}?limit=20`, REFRESH_MS);

  function controlOf(work: Work): ReactNode {
    const own = `${path}/${work.id}`;
    if ("browser" in work) return <DeleteButton verb="End" what={work.id} path={own} onDeleted={list.reload} />;
    if (!("endedAt" in work) || work.endedAt)
      return <DeleteButton what={titleOf(work)} path={own} onDeleted={list.reload} />;
    const stop = (): Promise<unknown> => legwork.request("POST", `${own}/stop`).then(list.reload);
    return <ActionButton look="ghost" icon="stop" title={`Stop ${titleOf(work)}`} action={stop} />;
  }

  const columns: Column<Work>[] = [
    {
      title: kind === "sessions" ? "Session" : "Task",
      kind: "main",
      cell: (work) => <span title={work.id}>{titleOf(work)}</span>,
    },
    { title: "Status", cell: (work) => <Status status={work.status} /> },
    { title: "Detail", kind: "extra", cell: detailOf },
    { title: "Created", kind: "extra", cell: (work) => <Time at={work.createdAt} /> },
    { title: "", cell: controlOf },
  ];
  const empty = <Empty icon="play" title={`It has no ${kind}`} />;
  return <Table list={list} keyOf={(work) => work.id} columns={columns} empty={empty} />;
}

/** A tenant's work as the operator sees it. */
export function KeyWork({ keyId }: { keyId: string }): ReactNode {
  const [shown, setShown] = useState<Kind>("runs");
  const kinds = Object.keys(KINDS) as Kind[];
  return (
    <>
      <div className="flex flex-wrap gap-1">
        {kinds.map((kind) => (
          <Button
            key={kind}
            look={kind === shown ? "plain" : "ghost"}
            aria-pressed={kind === shown}
            onClick={() => setShown(kind)}
          >
            {KINDS[kind]}
          </Button>
        ))}
      </div>
      <WorkTable key={shown} keyId={keyId} kind={shown} />
    </>
  );
}

import type { ReactNode } from "react";
import { describeDuration, durationOf } from "../../client/describe.ts";
import type { Run } from "../../client/index.ts";
import { useList } from "../api.ts";
import { useKept } from "../kept.ts";
import { Empty, View } from "../ui/layout.tsx";
import { Status, StatusFilter, Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { statusOf, titleOf } from "./outcome.tsx";

const REFRESH_MS = 3000;

function took(run: Run): string {
  const duration = durationOf(run);
  return duration === undefined ? "–" : describeDuration(duration);
}

const COLUMNS: Column<Run>[] = [
  { title: "Task", kind: "main", cell: (run) => <RowLink href={`/runs/${run.id}`}>{titleOf(run)}</RowLink> },
  { title: "Status", cell: (run) => <Status status={statusOf(run)} /> },
  { title: "Done by", kind: "extra", cell: (run) => run.via ?? "–" },
  { title: "Model calls", kind: "extra", cell: (run) => run.usage.modelCalls },
  { title: "Took", kind: "extra", cell: took },
  { title: "Created", kind: "extra", cell: (run) => <Time at={run.createdAt} /> },
];

export function RunsView(): ReactNode {
  const [status, setStatus] = useKept<Run["status"] | "">("filter of runs", "");
  const list = useList<Run>(`/runs?limit=50&withItems=true${status && `&status=${status}`}`, REFRESH_MS);
  const filter = <StatusFilter value={status} also={["waiting", "paused"]} onChange={setStatus} />;
  const empty = (
    <Empty icon="play" title={status ? `No run is ${status}` : "No runs yet"}>
      Tasks from the agent, the API and the command line all appear here.
    </Empty>
  );
  return (
    <View title="Runs" lead="Open one to step through what it saw and did." actions={filter}>
      <Table list={list} keyOf={(run) => run.id} columns={COLUMNS} empty={empty} />
    </View>
  );
}

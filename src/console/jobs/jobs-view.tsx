import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { Job } from "../../client/index.ts";
import { useList } from "../api.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { JobStatus } from "./job-status.tsx";
import { Progress } from "./progress.tsx";

const REFRESH_MS = 2000;

const rowsDone = ({ counts }: Job): ReactNode => (
  <div className="flex w-48 items-center gap-3">
    <Progress counts={counts} />
    <span className="min-w-14 text-right">
      {counts.succeeded} / {counts.total}
    </span>
  </div>
);

const nameOf = ({ id, fileName, task }: Job): ReactNode => (
  <>
    <RowLink href={`/jobs/${id}`}>{fileName ?? task ?? id}</RowLink>
    {fileName && <p className="truncate text-muted text-xs">{task}</p>}
  </>
);

const COLUMNS: Column<Job>[] = [
  { title: "Job", kind: "main", cell: nameOf },
  { title: "Status", cell: (job) => <JobStatus job={job} /> },
  { title: "Rows", kind: "extra", cell: rowsDone },
  { title: "Model calls", kind: "extra", cell: (job) => job.usage.modelCalls },
  { title: "Created", kind: "extra", cell: (job) => <Time at={job.createdAt} /> },
];

export function JobsView(): ReactNode {
  const [, navigate] = useLocation();
  const list = useList<Job>("/jobs?limit=50", REFRESH_MS);
  const create = (
    <Button look="primary" icon="plus" onClick={() => navigate("/jobs/new")}>
      New job
    </Button>
  );
  const empty = (
    <Empty icon="table" title="No jobs yet">
      Bring a spreadsheet, and a task to do for each of its rows.
    </Empty>
  );
  return (
    <View title="Jobs" lead="One task over many rows, in parallel tabs." actions={create}>
      <Table list={list} keyOf={(job) => job.id} columns={COLUMNS} empty={empty} />
    </View>
  );
}

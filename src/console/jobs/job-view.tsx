import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { describeDuration, durationOf } from "../../client/describe.ts";
import type { Job, JobItem } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi, useGet, useList } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Empty, Pending, Problem, Stats, View } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";
import { Status, StatusFilter } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { Progress } from "./progress.tsx";

const REFRESH_MS = 700;

function outcomeOf({ status, result, error, committed }: JobItem): ReactNode {
  if (status === "succeeded")
    return result && typeof result === "object" ? JSON.stringify(result) : String(result ?? "Done");
  return (
    <span className="wrap-anywhere block whitespace-normal">
      <span className="text-bad">{error?.message}</span>{" "}
      {committed && hasEnded({ status }) && <span className="text-warn">It may have been submitted.</span>}
    </span>
  );
}

const rowNumber = ({ index, runId }: JobItem): ReactNode =>
  runId ? <RowLink href={`/runs/${runId}`}>Row {index + 1}</RowLink> : `Row ${index + 1}`;

const COLUMNS: Column<JobItem>[] = [
  { title: "Row", cell: rowNumber },
  { title: "Status", cell: (item) => <Status status={item.status} /> },
  {
    title: "Values",
    kind: "extra",
    cell: (item) => <p className="w-80 truncate">{Object.values(item.vars).join(" · ")}</p>,
  },
  { title: "Result", kind: "main", cell: outcomeOf },
];

function Rows({ job }: { job: Job }): ReactNode {
  const [status, setStatus] = useState("");
  const ended = hasEnded(job);
  const list = useList<JobItem>(
    `${route`/jobs/${job.id}/results`}?limit=50${status && `&status=${status}`}`,
    ended ? 0 : REFRESH_MS,
  );
  const reload = useEffectEvent(list.reload);
  useEffect(() => {
    if (job.endedAt) void reload();
  }, [job.endedAt]);
  return (
    <>
      <div className="flex items-center gap-4">
        <Progress counts={job.counts} />
        <StatusFilter value={status} onChange={setStatus} />
      </div>
      <Table
        list={list}
        keyOf={(item) => item.index}
        columns={COLUMNS}
        empty={<Empty icon="table" title={`No row is ${status}`} />}
      />
    </>
  );
}

export function JobView({ id }: { id: string }): ReactNode {
  const { jobs } = useApi().legwork;
  const {
    data: job,
    error,
    mutate,
  } = useGet<Job>(route`/jobs/${id}`, (latest) => (latest && hasEnded(latest) ? 0 : REFRESH_MS));
  if (!job) return <Pending error={error} />;

  const { total, succeeded, failed } = job.counts;
  const elapsed = durationOf({ ...job, endedAt: job.endedAt ?? new Date().toISOString() });
  const stats = {
    Succeeded: `${succeeded.toLocaleString()} of ${total.toLocaleString()}`,
    Failed: failed.toLocaleString(),
    "Model calls": job.usage.modelCalls.toLocaleString(),
    Time: describeDuration(Math.max(0, elapsed ?? 0)),
  };
  const actions = (
    <>
      {!hasEnded(job) && (
        <ActionButton icon="stop" action={() => mutate(jobs.stop(id))}>
          Stop
        </ActionButton>
      )}
      {hasEnded(job) && succeeded < total && (
        <ActionButton
          icon="repeat"
          title="Rows that may have been submitted are left alone"
          action={() => mutate(jobs.retry(id))}
        >
          Retry the rest
        </ActionButton>
      )}
      <ActionButton icon="download" action={async () => saveAs(`${id}.csv`, await jobs.export(id, "csv"))}>
        Results
      </ActionButton>
    </>
  );
  return (
    <View title={job.task ?? id} lead={<Status status={job.status} />} actions={actions}>
      <Problem error={error ?? job.error} />
      <Stats stats={stats} />
      <Rows job={job} />
    </View>
  );
}

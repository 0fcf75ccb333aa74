import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { Job, Run } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { Schedule } from "../../contract/schedules.ts";
import { useGet, useList } from "../api.ts";
import { JobStatus } from "../jobs/job-status.tsx";
import { statusOf } from "../replay/outcome.tsx";
import { Caption, Empty, Pending, Problem, textOfValue, View } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import { Status, Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { REFRESH_MS, ScheduleControls, ScheduleStatus, troubleOf } from "./schedule-parts.tsx";
import { whenOf } from "./timing.ts";

function outcomeOf(work: Run | Job): string {
  if (work.error) return inWords(work.error);
  return "counts" in work ? `${work.counts.succeeded} of ${work.counts.total} rows` : textOfValue(work.result ?? "");
}

function History({ schedule: { id, kind } }: { schedule: Schedule }): ReactNode {
  const list = useList<Run | Job>(`/${kind}s?limit=20&scheduleId=${id}`, REFRESH_MS);
  const columns: Column<Run | Job>[] = [
    {
      title: "Started",
      cell: (work) => (
        <RowLink href={`/${kind}s/${work.id}`}>
          <Time at={work.createdAt} />
        </RowLink>
      ),
    },
    {
      title: "Status",
      cell: (work) => ("counts" in work ? <JobStatus job={work} /> : <Status status={statusOf(work)} />),
    },
    { title: "Outcome", kind: "main", cell: outcomeOf },
  ];
  return (
    <Table
      list={list}
      keyOf={(work) => work.id}
      columns={columns}
      empty={<Empty icon="clock" title="It has not run yet" />}
    />
  );
}

export function ScheduleView({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();
  const { data: schedule, error, mutate } = useGet<Schedule>(route`/schedules/${id}`, () => REFRESH_MS);
  if (!schedule) return <Pending error={error} />;
  const lead = (
    <span className="flex flex-wrap items-center gap-2">
      <ScheduleStatus schedule={schedule} /> {whenOf(schedule)}
      {schedule.nextAt && (
        <span>
          · next <Time at={schedule.nextAt} />
        </span>
      )}
    </span>
  );
  const controls = <ScheduleControls schedule={schedule} onChanged={mutate} onDeleted={() => navigate("/schedules")} />;
  return (
    <View title={schedule.task ?? id} lead={lead} actions={controls}>
      <Problem error={error ?? troubleOf(schedule)} />
      <Caption>History</Caption>
      <History schedule={schedule} />
    </View>
  );
}

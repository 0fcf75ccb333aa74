import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { Schedule } from "../../contract/schedules.ts";
import { useList } from "../api.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, Problem, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { REFRESH_MS, ScheduleControls, ScheduleStatus, troubleOf } from "./schedule-parts.tsx";
import { whenOf } from "./timing.ts";

export function SchedulesView(): ReactNode {
  const [, navigate] = useLocation();
  const list = useList<Schedule>("/schedules", REFRESH_MS);
  const columns: Column<Schedule>[] = [
    { title: "Task", kind: "main", cell: ({ id, task }) => <RowLink href={`/schedules/${id}`}>{task ?? id}</RowLink> },
    { title: "Status", cell: (schedule) => <ScheduleStatus schedule={schedule} /> },
    { title: "When", kind: "extra", cell: whenOf },
    { title: "Next", kind: "extra", cell: (schedule) => <Time at={schedule.nextAt} /> },
    {
      title: "",
      kind: "extra",
      cell: (schedule) => <ScheduleControls schedule={schedule} onChanged={list.reload} onDeleted={list.reload} />,
    },
  ];
  const create = (
    <Button look="primary" icon="plus" onClick={() => navigate("/schedules/new")}>
      New schedule
    </Button>
  );
  const empty = (
    <Empty icon="clock" title="Nothing is scheduled">
      Fetch the invoices each month, or check a price each morning.
    </Empty>
  );
  return (
    <View title="Schedules" lead="Work that starts by itself. Open one for its history." actions={create}>
      <Table
        list={list}
        keyOf={(schedule) => schedule.id}
        columns={columns}
        below={(schedule) => troubleOf(schedule) && <Problem error={troubleOf(schedule)} />}
        empty={empty}
      />
    </View>
  );
}

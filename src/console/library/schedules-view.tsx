import { type ReactNode, useState } from "react";
import { describeDuration } from "../../client/describe.ts";
import { route } from "../../client/transport.ts";
import type { Schedule, ScheduleRequest } from "../../contract/schedules.ts";
import { useApi, useList } from "../api.ts";
import { startUrl } from "../chat/draft.ts";
import { ActionButton, Button, Field, Form, Input, Select, TextArea, textOf } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Card, Empty, View } from "../ui/layout.tsx";
import { Status, Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";

const REFRESH_MS = 5000;
const PRESETS: Record<string, string> = {
  "0 * * * *": "Every hour",
  "0 9 * * *": "Every day at 9:00",
  "0 9 * * 1-5": "Weekdays at 9:00",
  "0 9 * * 1": "Mondays at 9:00",
  "0 9 1 * *": "The 1st of the month at 9:00",
};

function NewSchedule({ onClose }: { onClose(): void }): ReactNode {
  const { legwork } = useApi();
  const [preset, setPreset] = useState("0 9 * * *");
  async function create(form: FormData): Promise<void> {
    const schedule: ScheduleRequest = {
      run: { task: textOf(form, "task"), url: startUrl(textOf(form, "url")) },
      cron: preset || textOf(form, "cron"),
      timezone: textOf(form, "timezone"),
    };
    await legwork.request("POST", "/schedules", schedule);
    onClose();
  }
  return (
    <Card className="p-5">
      <Form submit="Schedule it" onSubmit={create} onCancel={onClose}>
        <Field label="Task">
          <TextArea name="task" required autoFocus rows={2} />
        </Field>
        <div className="grid auto-cols-fr gap-4 md:grid-flow-col">
          <Field label="Start address">
            <Input name="url" placeholder="https://" />
          </Field>
          <Field label="When">
            <Select value={preset} onChange={(event) => setPreset(event.target.value)}>
              {Object.entries({ ...PRESETS, "": "By a cron expression" }).map(([cron, label]) => (
                <option key={cron} value={cron}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          {!preset && (
            <Field label="Cron expression">
              <Input name="cron" required placeholder="*/15 * * * *" />
            </Field>
          )}
          <Field label="Time zone">
            <Input name="timezone" required defaultValue={Intl.DateTimeFormat().resolvedOptions().timeZone} />
          </Field>
        </div>
      </Form>
    </Card>
  );
}

const whenOf = ({ everyMs, cron, timezone }: Schedule): string =>
  cron ? `${PRESETS[cron] ?? cron} (${timezone})` : `Every ${describeDuration(everyMs ?? 0)}`;

const taskOf = ({ id, task, error }: Schedule): ReactNode => (
  <>
    <span className="font-medium">{task ?? id}</span>
    {error && <p className="whitespace-normal text-bad text-xs">{error.message}</p>}
  </>
);

const lastOf = ({ kind, lastId, lastAt }: Schedule): ReactNode =>
  lastId ? (
    <RowLink href={`/${kind}s/${lastId}`}>
      <Time at={lastAt} />
    </RowLink>
  ) : (
    "–"
  );

export function SchedulesView(): ReactNode {
  const { legwork } = useApi();
  const list = useList<Schedule>("/schedules", REFRESH_MS);
  const [making, setMaking] = useState(false);

  function controls({ id, status }: Schedule): ReactNode {
    const verb = status === "paused" ? "Resume" : "Pause";
    return (
      <div className="flex justify-end gap-1">
        <ActionButton
          action={() => legwork.request("POST", route`/schedules/${id}/${verb.toLowerCase()}`).then(list.reload)}
        >
          {verb}
        </ActionButton>
        <DeleteButton what="this schedule" path={route`/schedules/${id}`} onDeleted={list.reload} />
      </div>
    );
  }

  function closeForm(): void {
    setMaking(false);
    void list.reload();
  }

  const columns: Column<Schedule>[] = [
    { title: "Task", kind: "main", cell: taskOf },
    { title: "Status", kind: "extra", cell: (schedule) => <Status status={schedule.status} /> },
    { title: "When", kind: "extra", cell: whenOf },
    { title: "Last", kind: "extra", cell: lastOf },
    { title: "Next", kind: "extra", cell: (schedule) => <Time at={schedule.nextAt} /> },
    { title: "", cell: controls },
  ];
  const create = (
    <Button look="primary" icon="plus" onClick={() => setMaking(true)}>
      New schedule
    </Button>
  );
  const empty = (
    <Empty icon="clock" title="Nothing is scheduled">
      Fetch the invoices each month, or check a price each morning.
    </Empty>
  );
  return (
    <View title="Schedules" lead="A tick is skipped while the one before it still runs." actions={create}>
      {making && <NewSchedule onClose={closeForm} />}
      <Table list={list} keyOf={(schedule) => schedule.id} columns={columns} empty={empty} />
    </View>
  );
}

import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { Legwork } from "../../client/index.ts";
import type { JobRequest } from "../../contract/jobs.ts";
import type { Schedule, ScheduleRequest } from "../../contract/schedules.ts";
import { useApi } from "../api.ts";
import { forget, useKept } from "../kept.ts";
import { once } from "../once.ts";
import { Checkbox, Choice, Input } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Card, View } from "../ui/layout.tsx";
import { FieldError } from "../ui/problems.ts";
import type { FormStart } from "../work/prefilled.tsx";
import { useWork } from "../work/use-work.ts";
import { EMPTY_WORK, fieldsOf, type WorkDraft } from "../work/work-draft.ts";
import { WorkFields } from "../work/work-fields.tsx";
import { PRESETS, UNITS } from "./timing.ts";

const ALL_ROWS = 100_000;
const WHEN = [...Object.entries(PRESETS), ["interval", "At an interval"], ["cron", "By a cron expression"]] as const;
const UNIT_OPTIONS = Object.entries(UNITS).map(([unit, ms]) => [String(ms), `${unit}s`] as const);

const FIRST_TIMING = {
  when: "0 9 * * *",
  count: "15",
  unit: String(UNITS.minute),
  cron: "",
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  runOnStart: false,
  hasRows: false,
};
type Timing = typeof FIRST_TIMING;

function TimingFields({ timing, onChange }: { timing: Timing; onChange(change: Partial<Timing>): void }): ReactNode {
  const bound = (name: "count" | "cron" | "timezone") => ({
    required: true,
    value: timing[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });
  return (
    <div className="grid auto-cols-fr gap-4 md:grid-flow-col">
      <Field label="When">
        <Choice<string> options={WHEN} value={timing.when} onChange={(when) => onChange({ when })} />
      </Field>
      {timing.when === "cron" && (
        <Field label="Cron expression" name="cron">
          <Input placeholder="*/15 * * * *" {...bound("cron")} />
        </Field>
      )}
      {timing.when === "interval" ? (
        <>
          <Field label="Every" name="everyMs">
            <Input type="number" min={1} max={(365 * UNITS.day) / Number(timing.unit)} {...bound("count")} />
          </Field>
          <Field label="Unit">
            <Choice options={UNIT_OPTIONS} value={timing.unit} onChange={(unit) => onChange({ unit })} />
          </Field>
        </>
      ) : (
        <Field label="Time zone" name="timezone">
          <Input {...bound("timezone")} />
        </Field>
      )}
    </div>
  );
}

function ticksOf({ when, count, unit, cron, timezone, runOnStart }: Timing): ScheduleRequest {
  if (when === "interval") return { everyMs: Number(count) * Number(unit), runOnStart };
  return { cron: when === "cron" ? cron : when, timezone: timezone.trim(), runOnStart };
}

/** A schedule holds its items as a list, so the file is read now. A workbook's dates go in as dates. */
async function jobOf(legwork: Legwork, draft: WorkDraft): Promise<JobRequest> {
  if (!draft.file) throw new FieldError("items", "Choose a file of rows first.");
  const fields = fieldsOf(draft, true);
  const { rows, error } = await legwork.jobs.preview({ ...fields, itemsFile: draft.file }, { rows: ALL_ROWS });
  if (error) throw Object.assign(new Error(), error);
  const items = rows.map(({ cells, dates }) => {
    const known = new Map(Object.entries(dates ?? {}));
    return Object.fromEntries(Object.entries(cells).map(([header, cell]) => [header, known.get(String(cell)) ?? cell]));
  });
  return { ...fields, items };
}

export function NewSchedule({ name = "new", initial = EMPTY_WORK }: Partial<FormStart>): ReactNode {
  const { legwork, transport } = useApi();
  const [, navigate] = useLocation();
  const { work, drop } = useWork(`schedule ${name}`, initial);
  const [timing, setTiming] = useKept(`timing ${name}`, FIRST_TIMING);
  const change = (changed: Partial<Timing>): void => setTiming({ ...timing, ...changed });

  function leave(path: string): void {
    drop();
    forget(`timing ${name}`);
    navigate(path);
  }

  async function create(): Promise<void> {
    const what = timing.hasRows ? { job: await jobOf(legwork, work.draft) } : { run: fieldsOf(work.draft, false) };
    const request = { ...what, ...ticksOf(timing) };
    const { id } = await once("schedule", (options) => transport.create<Schedule>("/schedules", request, options));
    leave(`/schedules/${id}`);
  }

  return (
    <View title="New schedule" lead="A turn is skipped while the one before it still runs." narrow>
      <Card className="p-4 md:p-5">
        <Form submit="Schedule it" onSubmit={create} onCancel={() => leave("/schedules")}>
          <TimingFields timing={timing} onChange={change} />
          <Checkbox
            label="Also run it now"
            checked={timing.runOnStart}
            onChange={(runOnStart) => change({ runOnStart })}
          />
          <Checkbox
            label="Do it for each row of a file, with the same rows every time"
            checked={timing.hasRows}
            onChange={(hasRows) => change({ hasRows })}
          />
          <WorkFields {...work} hasRows={timing.hasRows} />
        </Form>
      </Card>
    </View>
  );
}

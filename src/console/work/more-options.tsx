import type { ReactNode } from "react";
import { useApi } from "../api.ts";
import { Button, Checkbox, Choice } from "../ui/controls.tsx";
import { DropZone } from "../ui/drop-zone.tsx";
import { Field, Part } from "../ui/form.tsx";
import { Fold } from "../ui/layout.tsx";
import { APPROVALS } from "./approvals.ts";
import { Text, Tick } from "./bound.tsx";
import { AddValue } from "./value-fields.tsx";
import type { WorkProps } from "./work-draft.ts";

const GRID = "grid gap-4 sm:grid-cols-2";
const SCREENSHOTS = [
  ["", "As usual"],
  ["all", "Of every step"],
  ["key", "Of the end, and of failures"],
  ["failures", "Of failures"],
  ["off", "None"],
] as const;
const FORBIDDEN = [
  ["submit", "Never submit anything"],
  ["download", "Never download anything"],
] as const;

export function ConfirmOptions(work: WorkProps): ReactNode {
  return (
    <Fold title="Check that each record arrived" open={work.draft.confirmUrl !== ""}>
      <Text
        {...work}
        of="confirmUrl"
        name="confirm.url"
        label="Page that lists the record"
        placeholder="https://example.com/customers?q={{name}}"
        hint="It is opened afresh afterwards, and what it shows decides whether the work succeeded."
      />
      <Text
        {...work}
        of="confirmShows"
        name="confirm.shows"
        label="Texts that it must show"
        rows={2}
        hint="One on each line, such as {{name}}."
      />
      <Text
        {...work}
        of="confirmTask"
        name="confirm.task"
        label="Steps to take there first"
        placeholder='Fill "Search" with {{name}}, then press Enter'
      />
      <Tick {...work} of="confirmOnce" label="Fail if it is there twice" />
    </Fold>
  );
}

export function PaceOptions(work: WorkProps): ReactNode {
  const number = { ...work, type: "number" };
  return (
    <Fold title="Pace and failures" open={work.draft.perMinute !== "" || work.draft.concurrency !== ""}>
      <div className={GRID}>
        <Text {...number} of="concurrency" label="Rows at once" min={1} max={32} placeholder="4" />
        <Text {...number} of="perMinute" label="Rows a minute, at most" min={0.01} step="any" placeholder="No limit" />
        <Text
          {...number}
          of="retries"
          label="More tries for a row that sent nothing"
          min={0}
          max={10}
          placeholder="0"
        />
        <Text {...number} of="maxFailures" label="Stop after so many failures in a row" min={1} placeholder="5" />
      </div>
      <Tick {...work} of="isolate" label="Give each row its own copy of the cookies" />
    </Fold>
  );
}

function Uploads({ draft: { uploads }, onChange }: WorkProps): ReactNode {
  const { files } = useApi().legwork;
  async function add(file: File): Promise<void> {
    const { id, name } = await files.upload(file);
    onChange({ uploads: [...uploads.filter((other) => other.name !== name), { id, name }] });
  }
  return (
    <Part name="files">
      <DropZone label="an attachment" hint="For the task to upload to the site, by its name" onFile={add} />
      {uploads.map(({ id, name }) => (
        <p key={id} className="wrap-anywhere flex items-center gap-1">
          {name}
          <Button
            look="ghost"
            icon="trash"
            title={`Remove ${name}`}
            onClick={() => onChange({ uploads: uploads.filter((other) => other.id !== id) })}
          />
        </p>
      ))}
    </Part>
  );
}

export function MoreOptions(work: WorkProps): ReactNode {
  const { draft, onChange } = work;
  return (
    <Fold title="More options" open={draft.approve !== "never" || draft.forbid.length > 0}>
      <div className={GRID}>
        <Field label="Approval">
          <Choice options={APPROVALS} value={draft.approve} onChange={(approve) => onChange({ approve })} />
        </Field>
        <Field label="Screenshots">
          <Choice
            options={SCREENSHOTS}
            value={draft.screenshots}
            onChange={(screenshots) => onChange({ screenshots })}
          />
        </Field>
        <Text
          {...work}
          of="minutes"
          name="limits.timeoutMs"
          label="Time limit in minutes"
          type="number"
          min={0.01}
          max={1440}
          step="any"
          placeholder="10"
        />
        <Text {...work} of="webhook" label="Webhook to tell of the end" placeholder="https://" />
      </div>
      {FORBIDDEN.map(([what, label]) => (
        <Checkbox
          key={what}
          label={label}
          checked={draft.forbid.includes(what)}
          onChange={(on) =>
            onChange({ forbid: on ? [...draft.forbid, what] : draft.forbid.filter((each) => each !== what) })
          }
        />
      ))}
      <Tick {...work} of="learn" label="Use and learn recipes" />
      <AddValue {...work} />
      <Uploads {...work} />
      <Text
        {...work}
        of="other"
        label="Other fields, as JSON"
        rows={2}
        hint="Any that the API reference lists, such as schema, mode, limits and session."
      />
    </Fold>
  );
}

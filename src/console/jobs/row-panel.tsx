import type { ReactNode } from "react";
import type { JobItem } from "../../client/index.ts";
import { hasEnded } from "../../client/wait.ts";
import { DryRunForm, FileButtons } from "../replay/outcome.tsx";
import { ActionButton, TextArea } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Code, Notice, Pairs, textOfValue } from "../ui/layout.tsx";
import type { JobControls } from "./use-job.ts";

export const rowName = ({ row, index }: JobItem): string => `Row ${row ?? index + 1}`;

export const isMendable = (item: JobItem): boolean =>
  hasEnded(item) && item.status !== "succeeded" && item.arrived === "no";

export const isInDoubt = (item: JobItem): boolean => hasEnded(item) && item.arrived === "maybe";

interface RowProps {
  item: JobItem;
  controls: JobControls;
}

export function Doubt({ item, controls: { job, mark } }: RowProps): ReactNode {
  const ask = `Did you find ${rowName(item).toLowerCase()} on the site? It will count as done, and cannot be sent again.`;
  return (
    <>
      <Notice>
        It may have been submitted. Look on the site{hasEnded(job) ? ", then say which:" : " once the job has ended."}
      </Notice>
      {hasEnded(job) && (
        <div className="flex flex-wrap gap-2">
          <ActionButton icon="check" ask={ask} action={() => mark(item, true)}>
            It arrived
          </ActionButton>
          <ActionButton icon="cross" action={() => mark(item, false)}>
            It did not arrive
          </ActionButton>
        </div>
      )}
    </>
  );
}

function Mending({ item, controls: { job, edits, edit, send } }: RowProps): ReactNode {
  const own = edits[item.index] ?? {};
  return (
    <Form submit="Send this row" disabled={!hasEnded(job)} onSubmit={() => send([item.index])}>
      <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
        {Object.entries(item.vars).map(([name, value]) => (
          <Field key={name} label={name}>
            <TextArea
              rows={1}
              className="field-sizing-content max-h-60 resize-none"
              readOnly={Array.isArray(value)}
              value={Object.hasOwn(own, name) ? own[name] : textOfValue(value)}
              onChange={({ target }) => edit(item.index, { ...own, [name]: target.value })}
            />
          </Field>
        ))}
      </div>
      {!hasEnded(job) && (
        <p className="text-muted text-xs">Your changes are kept. They can be sent once the job has ended.</p>
      )}
    </Form>
  );
}

/** A row whole: its cells, which can be mended if it did not arrive, and what came of it. */
export function RowPanel({ item, controls }: RowProps): ReactNode {
  const { vars, result, files } = item;
  const Result = controls.job.dryRun ? DryRunForm : Code;
  return (
    <section aria-label={rowName(item)} className="grid grid-cols-1 gap-3 rounded-lg bg-well/50 p-3">
      {isMendable(item) ? <Mending item={item} controls={controls} /> : <Pairs pairs={Object.entries(vars)} />}
      {result !== null && <Result value={result} />}
      <FileButtons files={files} />
    </section>
  );
}

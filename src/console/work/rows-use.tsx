// What a job's task makes of its file.
import type { ReactNode } from "react";
import { plural } from "../../client/describe.ts";
import type { Health } from "../../contract/health.ts";
import type { JobPreview } from "../../contract/jobs.ts";
import { useGet } from "../api.ts";
import { Choice } from "../ui/controls.tsx";
import { Field } from "../ui/form.tsx";
import { Fold, Notice } from "../ui/layout.tsx";
import { valueNamed } from "./values.ts";
import { type WorkProps, workNames } from "./work-draft.ts";

const TYPED = "typed";
const COLUMN = "column:";

const without = <Value,>(record: Record<string, Value>, name: string): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));

function Match({ draft, onChange, preview, name }: WorkProps & { preview: JobPreview; name: string }): ReactNode {
  const header = preview.columns.find((column) => column.var === name)?.header;
  const chosen = preview.columns.find((column) => column.header === draft.columns[name])?.header ?? header;
  const source = Object.hasOwn(draft.values, name) ? TYPED : chosen === undefined ? "" : COLUMN + chosen;
  const options: [string, string][] = [
    ["", "Choose a column…"],
    ...preview.columns.map((column): [string, string] => [COLUMN + column.header, column.header]),
    [TYPED, "The same value for every row"],
  ];
  function choose(option: string): void {
    const [columns, values] = [without(draft.columns, name), without(draft.values, name)];
    if (option === TYPED) values[name] = valueNamed(draft.values, name);
    else if (option) columns[name] = option.slice(COLUMN.length);
    onChange({ columns, values });
  }
  return (
    <Field label={`{{${name}}} comes from`} name={`columns.${name}`}>
      <Choice options={options} value={source} onChange={choose} />
    </Field>
  );
}

/** Says where each `{{name}}` gets its value. Those that no column is named like are asked for; the rest are folded away. */
export function ColumnMatches({ preview, ...work }: WorkProps & { preview: JobPreview }): ReactNode {
  const { draft } = work;
  if (preview.columns.length === 0) return null;
  const isByName = (name: string): boolean =>
    !preview.missing.includes(name) && !Object.hasOwn(draft.columns, name) && !Object.hasOwn(draft.values, name);
  const { byName = [], byHand = [] } = Object.groupBy(workNames(draft), (name) =>
    isByName(name) ? "byName" : "byHand",
  );
  const matches = (names: string[]): ReactNode => (
    <div className="grid gap-4 empty:hidden sm:grid-cols-2 lg:grid-cols-3">
      {names.map((name) => (
        <Match key={name} {...work} preview={preview} name={name} />
      ))}
    </div>
  );
  return (
    <>
      {preview.missing.length > 0 && (
        <Notice>The file has no column for {preview.missing.map((name) => `{{${name}}}`).join(", ")}.</Notice>
      )}
      {matches(byHand)}
      {byName.length > 0 && <Fold title={`${plural(byName.length, "column")} matched by name`}>{matches(byName)}</Fold>}
    </>
  );
}

const MODEL_NEEDS = {
  never: "No model is needed.",
  first: "A model is needed for the first row. The others replay what it learns.",
  always: "A model is needed for every row.",
};

export function ModelNeed({ preview: { model, recipeId, total, missing } }: { preview: JobPreview }): ReactNode {
  const { data: health } = useGet<Health>("/health");
  if (!model || total === 0 || missing.length > 0) return null;
  if (model !== "never" && health?.models.length === 0) {
    return (
      <Notice>
        This task needs a model, and this server has none. Word it as steps: Fill "Name" with {"{{name}}"}, click
        "Save", then wait for "Saved".
      </Notice>
    );
  }
  return (
    <p role="status" className="text-muted">
      {plural(total, "row")} will be run{recipeId && ", from a recipe"}. {MODEL_NEEDS[model]}
    </p>
  );
}

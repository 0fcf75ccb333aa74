// What can be changed about one recorded step.
import { type ReactNode, useState } from "react";
import type { RecordedStep, StepEdit } from "../../contract/recordings.ts";
import { Button, Checkbox, Choice, Input } from "../ui/controls.tsx";
import { Field } from "../ui/form.tsx";

interface OptionsProps {
  step: RecordedStep;
  edit(fields: Omit<StepEdit, "id">): Promise<void>;
}

interface NameProps {
  label: string;
  hint?: string;
  placeholder?: string;
  name: string;
  onName(name: string): unknown;
}

/** It takes effect with Enter, or when it is left. */
function Name({ label, hint, placeholder, name, onName }: NameProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Input
        key={name}
        placeholder={placeholder}
        defaultValue={name}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
        onBlur={({ target }) => target.value.trim() !== name && onName(target.value.trim())}
      />
    </Field>
  );
}

export function RowChoice({ step, edit }: OptionsProps): ReactNode {
  const [row, setRow] = useState(step.row[0] ?? "");
  const [name, setName] = useState("");
  const isPointedAt = step.type === "value";
  return (
    <div className="grid grid-cols-1 gap-2">
      <Field label="Find the row by">
        <Choice options={step.row.map((text) => [text, text] as const)} value={row} onChange={setRow} />
      </Field>
      {!isPointedAt && (
        <Field label="Name of that text" hint="With no name, every run takes this same row.">
          <Input value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
      )}
      <Button onClick={() => edit(isPointedAt ? { row } : { row, var: name.trim() || null })}>Use this row</Button>
    </div>
  );
}

function Columns({ step: { columns, columnKeys }, edit }: OptionsProps): ReactNode {
  const keyOf = new Map(Object.entries(columnKeys).map(([key, column]) => [column, key]));
  function rename(column: string, name: string): Promise<void> {
    const named = [...new Map(keyOf).set(column, name)].filter(([, key]) => key !== "");
    return edit({ columns: Object.fromEntries(named.map(([each, key]) => [key, each])) });
  }
  return columns.map((column) => (
    <Name
      key={column}
      label={`Name of the column “${column}”`}
      placeholder="Left out"
      name={keyOf.get(column) ?? ""}
      onName={(key) => rename(column, key)}
    />
  ));
}

export function StepOptions({ step, edit }: OptionsProps): ReactNode {
  const { type, value, secret, optional, signsIn, row } = step;
  const isMark = ["value", "list", "proof"].includes(type);
  const hasName = type !== "proof" && (value !== null || secret);
  return (
    <div className="mt-2 mb-1 grid grid-cols-1 gap-2 pl-3.5">
      {hasName && (
        <Name
          label="Name of the value"
          hint={secret || isMark ? undefined : "With no name, it is the same in every run."}
          name={step.var ?? ""}
          onName={(name) => edit({ var: name || null })}
        />
      )}
      <Columns step={step} edit={edit} />
      {type === "fill" && (
        <Checkbox label="Keep it secret" checked={secret} onChange={(checked) => edit({ secret: checked })} />
      )}
      {!isMark && !signsIn && (
        <Checkbox label="Only if it is there" checked={optional} onChange={(checked) => edit({ optional: checked })} />
      )}
      {row.length > 0 && type !== "list" && type !== "proof" && <RowChoice step={step} edit={edit} />}
    </div>
  );
}

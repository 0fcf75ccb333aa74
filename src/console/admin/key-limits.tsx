import { type ReactNode, useState } from "react";
import type { Key, KeyLimits } from "../../contract/tenants.ts";
import { useApi } from "../api.ts";
import { Input } from "../ui/controls.tsx";
import { Field, Form, textOf } from "../ui/form.tsx";

const DAY_MS = 86_400_000;
/** `unit` is what one of the field's units comes to in the API's. */
const LIMITS: { name: keyof KeyLimits; label: string; unit: number }[] = [
  { name: "storageMb", label: "Storage, in MB", unit: 1 },
  { name: "browsers", label: "Browsers at once", unit: 1 },
  { name: "maxRuns", label: "Runs to keep", unit: 1 },
  { name: "runTtlMs", label: "Days to keep a run", unit: DAY_MS },
];

function limitsIn(form: FormData): KeyLimits {
  const entries = LIMITS.map(({ name, unit }) => {
    const text = textOf(form, name);
    return [name, text === undefined ? null : Math.round(Number(text) * unit)];
  });
  return Object.fromEntries(entries);
}

export function KeyLimitsForm({ tenant, onSaved }: { tenant: Key; onSaved(): unknown }): ReactNode {
  const { operator } = useApi().legwork;
  const [isSaved, setSaved] = useState(false);
  async function save(form: FormData): Promise<void> {
    await operator.keys.edit(tenant.id, { name: textOf(form, "name"), limits: limitsIn(form) });
    await onSaved();
    setSaved(true);
  }
  const saved = (
    <span role="status" className="self-center text-good">
      {isSaved && "Saved"}
    </span>
  );
  return (
    <Form submit="Save" onSubmit={save} buttons={saved}>
      <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-5" onInput={() => setSaved(false)}>
        <Field label="Name" name="name">
          <Input name="name" required maxLength={100} defaultValue={tenant.name} />
        </Field>
        {LIMITS.map(({ name, label, unit }) => (
          <Field key={name} label={label} name={`limits.${name}`}>
            <Input
              name={name}
              type="number"
              min={unit > 1 ? 0 : 1}
              step={unit > 1 ? "any" : 1}
              placeholder="The server's setting"
              defaultValue={(tenant.limits[name] ?? 0) / unit || ""}
            />
          </Field>
        ))}
      </div>
      <p className="text-muted text-xs">Ended runs and jobs beyond that number or age are deleted at once.</p>
    </Form>
  );
}

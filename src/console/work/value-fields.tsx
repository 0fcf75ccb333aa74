import { type ReactNode, useState } from "react";
import { Button, Checkbox, Input } from "../ui/controls.tsx";
import { Field, Part } from "../ui/form.tsx";
import { Icon } from "../ui/icon.tsx";
import { isCodeSeed, sitesOf, type Value, valueNamed } from "./values.ts";
import { hostsFor, typedNames, type WorkProps } from "./work-draft.ts";

interface ValueProps {
  name: string;
  value: Value;
  onChange(value: Value): void;
}

export function Lock({ name, value, onChange }: ValueProps): ReactNode {
  return (
    <button
      type="button"
      aria-pressed={value.secret}
      disabled={isCodeSeed(name)}
      title={`Keep ${name} secret: typed only on its own site, and hidden from models and logs`}
      className="rounded-md p-2 text-muted aria-pressed:bg-accent/10 aria-pressed:text-accent"
      onClick={() => onChange({ ...value, secret: !value.secret })}
    >
      <Icon name="lock" />
    </button>
  );
}

function SecretOptions({ name, value, onChange, hosts }: ValueProps & { hosts: string[] }): ReactNode {
  const sites = sitesOf(value, hosts).join(", ");
  return (
    <details className="text-muted text-xs">
      <summary className="wrap-anywhere w-fit">Typed only on {sites || "the start address's site"}</summary>
      <div className="mt-2 grid gap-2 text-ink text-sm">
        <Field label={`Sites for ${name}`} name={`secrets.${name}.domains`}>
          <Input
            placeholder={sites || "login.example.com"}
            value={value.sites ?? ""}
            onChange={({ target }) => onChange({ ...value, sites: target.value })}
          />
        </Field>
        <Field label={`User name for ${name}`} hint="Only where the browser itself asks for the login, in a box.">
          <Input
            value={value.username ?? ""}
            onChange={({ target }) => onChange({ ...value, username: target.value })}
          />
        </Field>
        {!isCodeSeed(name) && (
          <Checkbox
            label={`${name} is an authenticator's setup key: type its current code`}
            checked={!!value.isSeed}
            onChange={(isSeed) => onChange({ ...value, isSeed })}
          />
        )}
      </div>
    </details>
  );
}

function ValueField({ hosts, onRemove, ...props }: ValueProps & { hosts: string[]; onRemove?(): void }): ReactNode {
  const { name, value, onChange } = props;
  return (
    <Part name={`secrets.${name.replace(/\.totp$/, "")}`}>
      <Part name={`vars.${name}`}>
        <div className="flex items-end gap-1">
          <div className="min-w-0 flex-1">
            <Field label={name}>
              <Input
                type={value.secret ? "password" : "text"}
                autoComplete={value.secret ? "new-password" : "off"}
                placeholder={isCodeSeed(name) ? "The authenticator's setup key" : undefined}
                value={value.text}
                onChange={({ target }) => onChange({ ...value, text: target.value })}
              />
            </Field>
          </div>
          <Lock {...props} />
          {onRemove && <Button look="ghost" icon="trash" title={`Remove ${name}`} onClick={onRemove} />}
        </div>
      </Part>
      {value.secret && <SecretOptions {...props} hosts={hosts} />}
      {!value.secret && value.text === "" && (
        <div className="text-muted text-xs leading-5">
          <Checkbox
            label={`Leave ${name} empty`}
            checked={!!value.blank}
            onChange={(blank) => onChange({ ...value, blank })}
          />
        </div>
      )}
    </Part>
  );
}

/** A field for each `{{name}}` that no column gives. */
export function ValueFields({ draft, onChange, hasRows }: WorkProps & { hasRows: boolean }): ReactNode {
  const { values, extra } = draft;
  const remove = (name: string) => () => onChange({ extra: extra.filter((other) => other !== name) });
  return (
    <div className="grid gap-4 empty:hidden md:grid-cols-2">
      {typedNames(draft, hasRows).map((name) => (
        <ValueField
          key={name}
          name={name}
          value={valueNamed(values, name)}
          hosts={hostsFor(draft, name)}
          onChange={(value) => onChange({ values: { ...values, [name]: value } })}
          onRemove={extra.includes(name) ? remove(name) : undefined}
        />
      ))}
    </div>
  );
}

export function AddValue({ draft, onChange }: WorkProps): ReactNode {
  const [name, setName] = useState("");
  function add(): void {
    if (name.trim()) onChange({ extra: [...draft.extra, name.trim()] });
    setName("");
  }
  return (
    <Field
      label="Another value's name"
      hint="For a value or a secret that the task does not name. It gets a field above."
    >
      <span className="flex gap-2">
        <Input
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <Button onClick={add}>Add</Button>
      </span>
    </Field>
  );
}

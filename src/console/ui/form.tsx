import { createContext, type ReactNode, type SubmitEvent, use, useState } from "react";
import { Button } from "./controls.tsx";
import { Problem } from "./layout.tsx";
import { fieldOf, inWords, type Trouble } from "./problems.ts";
import { asError, useAttempt } from "./use-attempt.ts";

/** What is wrong, and the `name` of the part of the form that shows it. */
const FaultContext = createContext<{ name: string; trouble: Trouble } | undefined>(undefined);

/** The part whose name is the longest start of `field`: `signIn` has to do for `signIn.url` if that is not there. */
function partFor(form: HTMLFormElement, field: string): HTMLElement | undefined {
  const holds = ({ dataset: { field: name } }: HTMLElement): boolean =>
    field === name || field.startsWith(`${name}.`) || field.startsWith(`${name}[`);
  const parts = [...form.querySelectorAll<HTMLElement>("[data-field]")].filter(holds);
  return parts.sort((a, b) => String(b.dataset.field).length - String(a.dataset.field).length)[0];
}

function reveal(part: HTMLElement): void {
  for (let fold = part.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  part.querySelector<HTMLElement>("input, textarea, select")?.focus({ preventScroll: true });
  part.scrollIntoView({ block: "center" });
}

/** A part of a form that says what is wrong with the API's field `name`, below its own controls. */
export function Part({ name, children }: { name?: string; children: ReactNode }): ReactNode {
  const fault = use(FaultContext);
  const isAtFault = fault !== undefined && fault.name === name;
  return (
    <div data-field={name} data-fault={isAtFault || undefined} className="grid min-w-0 content-start gap-1">
      {children}
      {isAtFault && (
        <p role="alert" className="wrap-anywhere text-[13px] text-bad">
          {inWords(fault.trouble)}
        </p>
      )}
    </div>
  );
}

interface FieldProps {
  label: string;
  name?: string;
  hint?: ReactNode;
  children: ReactNode;
}

export function Field({ label, name, hint, children }: FieldProps): ReactNode {
  return (
    <Part name={name}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="wrap-anywhere grid gap-1 font-medium">
        {label}
        {children}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </Part>
  );
}

/** A field's text, or undefined if it was left empty. */
export const textOf = (form: FormData, name: string): string | undefined =>
  String(form.get(name) ?? "").trim() || undefined;

interface FormProps {
  submit: string;
  disabled?: boolean;
  onSubmit(form: FormData): Promise<unknown>;
  onCancel?(): void;
  /** More buttons, beside its own. */
  buttons?: ReactNode;
  children: ReactNode;
}

/** Keeps what was typed when it is refused, and says why beside the field at fault. */
export function Form({ submit, disabled, onSubmit, onCancel, buttons, children }: FormProps): ReactNode {
  const { busy, error, attempt } = useAttempt();
  const [fault, setFault] = useState<{ name: string; trouble: Trouble }>();
  function send(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    return attempt(async () => {
      setFault(undefined);
      try {
        await onSubmit(new FormData(form));
      } catch (thrown) {
        const trouble = asError(thrown);
        const part = partFor(form, fieldOf(trouble)?.replace(/^(run|job)\./, "") ?? "");
        if (!part?.dataset.field) throw trouble;
        setFault({ name: part.dataset.field, trouble });
        reveal(part);
      }
    });
  }
  return (
    <form
      className="grid min-w-0 grid-cols-1 gap-4"
      onSubmit={send}
      onInput={() => setFault(undefined)}
      // The browser cannot point at a field that is folded away.
      onInvalidCapture={({ target }) => target instanceof HTMLElement && reveal(target)}
    >
      <FaultContext value={fault}>{children}</FaultContext>
      <Problem error={error} />
      <div className="flex flex-wrap gap-2">
        <Button type="submit" look="primary" disabled={disabled} aria-busy={busy}>
          {submit}
        </Button>
        {buttons}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      </div>
    </form>
  );
}

import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { Icon, type IconName } from "./icon.tsx";
import { Problem } from "./layout.tsx";
import { useAttempt } from "./use-attempt.ts";

const LOOKS = {
  primary: "bg-ink text-canvas hover:opacity-85",
  plain: "border bg-panel shadow-xs hover:bg-well",
  ghost: "text-muted hover:bg-well hover:text-ink",
};
const FIELD = "w-full min-w-0 rounded-lg border bg-panel px-2.5 py-1.5 font-normal";

type ButtonProps = ComponentProps<"button"> & { look?: keyof typeof LOOKS; icon?: IconName };

/** A button with no children shows only its icon, and takes its name from `title`. */
export function Button({ look = "plain", icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={children ? undefined : rest.title}
      className={`inline-flex h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg font-medium disabled:opacity-45 aria-busy:opacity-45 ${children ? "px-3" : "w-8"} ${LOOKS[look]}`}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A button that calls the server: busy meanwhile, with any failure shown until it is dismissed. */
export function ActionButton({ action, ask, ...rest }: ButtonProps & { action(): unknown; ask?: string }): ReactNode {
  const { busy, error, attempt } = useAttempt();
  function press({ detail: clicks }: MouseEvent): void {
    // The second half of a double click was meant for whatever stood here before.
    if (clicks > 1 || busy) return;
    if (!ask || confirm(ask)) void attempt(action);
  }
  return (
    <>
      <Button {...rest} aria-busy={busy} onClick={press} />
      {error && (
        <div className="fixed right-4 bottom-4 z-10 ml-4 flex max-w-md items-start gap-1 whitespace-normal rounded-xl border bg-panel p-1.5 text-left shadow-lg">
          <Problem error={error} />
          <Button look="ghost" icon="cross" title="Dismiss" onClick={() => attempt(() => {})} />
        </div>
      )}
    </>
  );
}

export const Input = (props: ComponentProps<"input">): ReactNode => (
  <input autoComplete="off" className={FIELD} {...props} />
);

export const Select = (props: ComponentProps<"select">): ReactNode => (
  <select className={`${FIELD} h-[34px]`} {...props} />
);

export const TextArea = ({ className = "", ...rest }: ComponentProps<"textarea">): ReactNode => (
  <textarea className={`${FIELD} ${className}`} {...rest} />
);

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="flex w-fit gap-2">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

interface ChoiceProps<Value> extends Omit<ComponentProps<"select">, "onChange" | "value"> {
  options: readonly (readonly [value: Value, label: string])[];
  value: Value;
  onChange(value: Value): void;
}

export function Choice<Value extends string>({ options, onChange, ...rest }: ChoiceProps<Value>): ReactNode {
  return (
    <Select {...rest} onChange={({ target }) => onChange(options[target.selectedIndex]?.[0] ?? rest.value)}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}

import type { ComponentProps, ReactNode, SubmitEvent } from "react";
import { useAttempt } from "../api.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Problem } from "./layout.tsx";

const LOOKS = {
  primary: "bg-ink text-canvas hover:opacity-85",
  plain: "border bg-panel shadow-xs hover:bg-well",
  ghost: "text-muted hover:bg-well hover:text-ink",
};
const FIELD = "w-full rounded-lg border bg-panel px-2.5 py-1.5 font-normal";

type ButtonProps = ComponentProps<"button"> & { look?: keyof typeof LOOKS; icon?: IconName };

/** A button with no children shows only its icon, and takes its name from `title`. */
export function Button({ look = "plain", icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={children ? undefined : rest.title}
      className={`inline-flex h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg font-medium disabled:opacity-45 ${children ? "px-3" : "w-8"} ${LOOKS[look]}`}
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
  return (
    <>
      <Button {...rest} disabled={busy || rest.disabled} onClick={() => (!ask || confirm(ask)) && attempt(action)} />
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

export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid min-w-0 content-start gap-1">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="grid gap-1 font-medium">
        {label}
        {children}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

/** A field's text, or undefined if it was left empty. */
export const textOf = (form: FormData, name: string): string | undefined =>
  String(form.get(name) ?? "").trim() || undefined;

interface FormProps {
  submit: string;
  onSubmit(form: FormData): Promise<unknown>;
  onCancel?(): void;
  children: ReactNode;
}

/** Keeps what was typed when the server refuses it, and says why. */
export function Form({ submit, onSubmit, onCancel, children }: FormProps): ReactNode {
  const { busy, error, attempt } = useAttempt();
  function send(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    return attempt(() => onSubmit(form));
  }
  return (
    <form className="grid gap-4" onSubmit={send}>
      {children}
      <Problem error={error} />
      <div className="flex gap-2">
        <Button type="submit" look="primary" disabled={busy}>
          {submit}
        </Button>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      </div>
    </form>
  );
}

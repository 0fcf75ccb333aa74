import type { KeyboardEvent, ReactNode, SubmitEvent } from "react";
import { useAttempt } from "../api.ts";
import { ActionButton, Button } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/layout.tsx";
import { type Draft, placeholdersIn } from "./draft.ts";

const APPROVALS: [Draft["approve"], string][] = [
  ["never", "Never ask"],
  ["submits", "Ask before submitting"],
  ["all", "Ask at every step"],
];
const ROW = "flex items-center gap-2 border-t px-3 text-[13px] focus-within:bg-well/50";

interface DraftProps {
  draft: Draft;
  onChange(draft: Draft): void;
}

function ValueRow({ name, draft, onChange }: DraftProps & { name: string }): ReactNode {
  const isSecret = draft.secret.includes(name);
  const secret = isSecret ? draft.secret.filter((other) => other !== name) : [...draft.secret, name];
  return (
    <div className={`${ROW} pr-2`}>
      <label className="flex min-w-0 flex-1 items-center gap-2">
        <span className="font-mono text-accent text-xs">{name}</span>
        <input
          type={isSecret ? "password" : "text"}
          autoComplete="off"
          className="h-9 min-w-0 flex-1 outline-none"
          value={draft.values[name] ?? ""}
          onChange={(event) => onChange({ ...draft, values: { ...draft.values, [name]: event.target.value } })}
        />
      </label>
      <button
        type="button"
        aria-pressed={isSecret}
        title={`Keep ${name} secret: typed only on the start site, and hidden from models and logs`}
        className="rounded-md p-1.5 text-muted aria-pressed:bg-accent/10 aria-pressed:text-accent"
        onClick={() => onChange({ ...draft, secret })}
      >
        <Icon name="lock" />
      </button>
    </div>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

interface ComposerProps extends DraftProps {
  onRun(): Promise<void>;
  /** Set while a run is going on. */
  onStop?(): Promise<unknown>;
}

export function Composer({ draft, onChange, onRun, onStop }: ComposerProps): ReactNode {
  const { busy, error, attempt } = useAttempt();
  const ready = !busy && !onStop && draft.task.trim() !== "";
  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (ready) await attempt(onRun);
  }
  const approveOf = (value: string): Draft["approve"] => APPROVALS.find(([name]) => name === value)?.[0] ?? "never";
  return (
    <form className="grid gap-2" onSubmit={submit}>
      <Problem error={error} />
      <div className="overflow-hidden rounded-xl border bg-panel shadow-sm focus-within:border-accent">
        <textarea
          aria-label="Task"
          placeholder="What should the browser do?"
          className="field-sizing-content block max-h-44 min-h-16 w-full resize-none p-3 outline-none"
          value={draft.task}
          onChange={(event) => onChange({ ...draft, task: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <div className="max-h-40 overflow-y-auto">
          {placeholdersIn(draft).map((name) => (
            <ValueRow key={name} name={name} draft={draft} onChange={onChange} />
          ))}
        </div>
        <div className={ROW}>
          <Icon name="globe" className="text-muted" />
          <input
            aria-label="Start address"
            placeholder="Start address (optional)"
            className="h-9 min-w-0 flex-1 outline-none"
            value={draft.url}
            onChange={(event) => onChange({ ...draft, url: event.target.value })}
          />
        </div>
        <div className="flex items-center justify-between border-t p-2">
          <select
            aria-label="Approval"
            className="field-sizing-content rounded-md p-1 text-[13px] text-muted"
            value={draft.approve}
            onChange={(event) => onChange({ ...draft, approve: approveOf(event.target.value) })}
          >
            {APPROVALS.map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          {onStop ? (
            <ActionButton icon="stop" action={onStop}>
              Stop
            </ActionButton>
          ) : (
            <Button type="submit" look="primary" icon="send" disabled={!ready}>
              Run
            </Button>
          )}
        </div>
      </div>
    </form>
  );
}

import type { KeyboardEvent, ReactNode, SubmitEvent } from "react";
import { ActionButton, Button, Checkbox, Choice } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { Problem } from "../ui/layout.tsx";
import { fieldOf } from "../ui/problems.ts";
import { APPROVALS } from "../work/approvals.ts";
import { Lock } from "../work/value-fields.tsx";
import { type Value, valueNamed } from "../work/values.ts";
import { namesIn } from "./draft.ts";
import type { Composing } from "./use-composer.ts";

const ROW = "flex items-center gap-2 border-t px-3 text-[13px] focus-within:bg-well/50";

function ValueRow({ name, draft, setDraft, error }: Composing & { name: string }): ReactNode {
  const value = valueNamed(draft.values, name);
  const change = (changed: Value): void => setDraft({ ...draft, values: { ...draft.values, [name]: changed } });
  const isUnfilled = error !== undefined && fieldOf(error) !== undefined && value.text === "";
  return (
    <div className={`${ROW} pr-1 ${isUnfilled && !value.blank ? "bg-bad/10" : ""}`}>
      <label className="flex min-w-0 flex-1 items-center gap-2">
        <span className="max-w-32 truncate font-mono text-accent text-xs">{name}</span>
        <input
          type={value.secret ? "password" : "text"}
          autoComplete={value.secret ? "new-password" : "off"}
          className="h-9 w-0 min-w-0 flex-1 outline-none"
          value={value.text}
          onChange={(event) => change({ ...value, text: event.target.value })}
        />
      </label>
      {!value.secret && (isUnfilled || value.blank) && (
        <Checkbox label="Leave empty" checked={!!value.blank} onChange={(blank) => change({ ...value, blank })} />
      )}
      <Lock name={name} value={value} onChange={change} />
    </div>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

interface ComposerProps extends Composing {
  /** Set while a run is going on. */
  onStop?(): Promise<unknown>;
}

export function Composer({ onStop, ...composing }: ComposerProps): ReactNode {
  const { draft, setDraft, approval, setApproval, busy, error, send } = composing;
  const ready = !busy && !onStop && draft.task.trim() !== "";
  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (ready) await send();
  }
  return (
    <form className="grid grid-cols-1 gap-2" onSubmit={submit}>
      <Problem error={error} />
      <div className="overflow-hidden rounded-xl border bg-panel shadow-sm focus-within:border-accent">
        <textarea
          aria-label="Task"
          placeholder="What should the browser do?"
          className="field-sizing-content block max-h-44 min-h-16 w-full resize-none p-3 outline-none"
          value={draft.task}
          onChange={(event) => setDraft({ ...draft, task: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <div className="max-h-40 overflow-y-auto">
          {namesIn(draft).map((name) => (
            <ValueRow key={name} name={name} {...composing} />
          ))}
        </div>
        <div className={ROW}>
          <Icon name="globe" className="text-muted" />
          <input
            aria-label="Start address"
            placeholder="Start address (optional)"
            className="h-9 min-w-0 flex-1 outline-none"
            value={draft.url}
            onChange={(event) => setDraft({ ...draft, url: event.target.value })}
          />
        </div>
        <div className="flex items-center gap-2 border-t p-2">
          <Choice
            aria-label="Approval"
            className="field-sizing-content mr-auto min-w-0 truncate rounded-md p-1 text-[13px] text-muted"
            options={APPROVALS}
            value={approval}
            onChange={setApproval}
          />
          {/* Stop never takes the place of Run, where a second click would land on it. */}
          {onStop && (
            <ActionButton icon="stop" action={onStop}>
              Stop
            </ActionButton>
          )}
          <Button type="submit" look="primary" icon="send" disabled={!ready}>
            Run
          </Button>
        </div>
      </div>
    </form>
  );
}

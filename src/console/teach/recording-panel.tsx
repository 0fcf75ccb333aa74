// A recording under way, in the console and in the extension's panel.
import { type ReactNode, useState } from "react";
import { ApiError } from "../../client/index.ts";
import type { Question, RecordedRecipe, Recording, StepEdit } from "../../contract/recordings.ts";
import { useApi } from "../api.ts";
import { useKept } from "../kept.ts";
import { once } from "../once.ts";
import { ActionButton, TextArea } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Caption, Notice } from "../ui/layout.tsx";
import { RecordedSteps } from "./recorded-steps.tsx";

export const REFRESH_MS = 600;
const MARKS = {
  proof: ["Proof", "the text that shows that it worked"],
  value: ["Value", "a value that you want in the result"],
  list: ["List", "one item of a list that you want whole"],
} as const;
const KINDS = ["proof", "value", "list"] as const;

interface PanelProps {
  recording: Recording;
  /** Why nothing more is recorded, if that is so. */
  halted?: string;
  onChange(): Promise<unknown>;
  /** `vars` are the values that were entered. */
  onTaught(recipe: RecordedRecipe, vars: Recording["vars"]): Promise<unknown>;
  onDiscard(): Promise<unknown>;
}

export function RecordingPanel({ recording, halted, onChange, onTaught, onDiscard }: PanelProps): ReactNode {
  const { sessionId, steps, pointing, vars, mends, closed } = recording;
  const remote = useApi().legwork.sessions.use(sessionId).recording;
  const [task, setTask] = useKept(`task of ${recording.startedAt}`, "");
  const [questions, setQuestions] = useState<Question[]>([]);

  async function edit(change: StepEdit): Promise<void> {
    await remote.edit([change]);
    if (change.row !== undefined) setQuestions(questions.filter(({ step }) => step !== change.id));
    await onChange();
  }

  async function finish(): Promise<void> {
    try {
      // What is on show may be a moment old.
      const { vars: entered } = await remote.get().catch(() => recording);
      const request = mends ? {} : { task };
      await onTaught(await once(`finish of ${sessionId}`, (options) => remote.finish(request, options)), entered);
    } catch (error) {
      const asked = error instanceof ApiError ? error.details?.questions : undefined;
      if (!Array.isArray(asked)) throw error;
      setQuestions(asked);
      throw new Error("Answer the question above, then save again.");
    }
  }

  const stop = halted ?? (closed ? "The browser has closed, so nothing more is recorded." : undefined);
  const names = Object.keys(vars).map((name) => `{{${name}}}`);
  const ask = steps.length > 0 ? "Discard the recorded steps? What was sent to the site stays sent." : undefined;
  return (
    <>
      {stop ? (
        <Notice>{stop} Save these steps, or discard them.</Notice>
      ) : (
        <p role="status" className="flex items-center gap-2 font-medium">
          <span className="size-2 shrink-0 rounded-full bg-bad motion-safe:animate-pulse" />
          {pointing ? `Click ${MARKS[pointing][1]}.` : `Recording. Do the ${mends ? "step" : "task"} once, by hand.`}
        </p>
      )}
      <div className="grid gap-1.5">
        <Caption>Point at something on the page</Caption>
        <div className="flex flex-wrap gap-2">
          {KINDS.map((kind) => (
            <ActionButton
              key={kind}
              icon="pointer"
              look={pointing === kind ? "primary" : "plain"}
              aria-pressed={pointing === kind}
              title={`Your next click marks ${MARKS[kind][1]}`}
              action={() => remote.mark({ as: pointing === kind ? null : kind }).then(onChange)}
            >
              {MARKS[kind][0]}
            </ActionButton>
          ))}
        </div>
      </div>
      <RecordedSteps steps={steps} questions={questions} onEdit={edit} />
      <Form
        submit={mends ? "Save new version" : "Save recipe"}
        onSubmit={finish}
        buttons={
          <ActionButton ask={ask} action={onDiscard}>
            Discard
          </ActionButton>
        }
      >
        {!mends && (
          <Field label="What does it do?" name="task" hint={names.length > 0 && `Its values: ${names.join(", ")}`}>
            <TextArea required rows={2} value={task} onChange={({ target }) => setTask(target.value)} />
          </Field>
        )}
      </Form>
    </>
  );
}

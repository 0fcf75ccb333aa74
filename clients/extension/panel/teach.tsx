import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { ApiError } from "../../../src/client/index.ts";
import { route } from "../../../src/client/transport.ts";
import { useApi, useGet } from "../../../src/console/api.ts";
import { useKept } from "../../../src/console/kept.ts";
import { once } from "../../../src/console/once.ts";
import { ActionButton, TextArea } from "../../../src/console/ui/controls.tsx";
import { Field, Form } from "../../../src/console/ui/form.tsx";
import { Caption, Notice, Pending } from "../../../src/console/ui/layout.tsx";
import type { Question, RecordedRecipe, Recording, StepEdit } from "../../../src/contract/recordings.ts";
import type { InTab } from "./here.ts";
import { RecordedSteps } from "./recorded-steps.tsx";

const REFRESH_MS = 600;
const MARKS = {
  proof: ["Proof", "the text that shows that it worked"],
  value: ["Value", "a value that you want in the result"],
  list: ["List", "one item of a list that you want whole"],
} as const;

function Taught({ recipe: { id, task, notes, summary } }: { recipe: RecordedRecipe }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2 rounded-lg border border-good/40 bg-good/5 p-3">
      <p role="status" className="wrap-anywhere font-medium">
        Saved as a recipe: {task}
      </p>
      <p className="text-muted">{summary}</p>
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <div className="flex gap-4 font-medium text-accent">
        <Link href={`/recipes/${id}/run`}>Run it</Link>
        <Link href={`/recipes/${id}/job`}>Run it with a file</Link>
      </div>
    </div>
  );
}

interface LessonProps extends InTab {
  recording: Recording;
  path: string;
  onChange(): Promise<unknown>;
  onTaught(recipe: RecordedRecipe): void;
}

function Lesson({ handOver, recording, path, onChange, onTaught }: LessonProps): ReactNode {
  const { legwork, transport } = useApi();
  const [task, setTask] = useKept(`task of ${recording.startedAt}`, "");
  const [questions, setQuestions] = useState<Question[]>([]);
  const { steps, pointing, vars } = recording;
  const change = (method: string, to: string, body?: object): Promise<unknown> =>
    legwork.request(method, to, body).then(onChange);
  const edit = (edited: StepEdit): Promise<unknown> => change("PATCH", path, { steps: [edited] });

  async function finish(): Promise<void> {
    try {
      onTaught(await once(path, (options) => transport.create<RecordedRecipe>(`${path}/finish`, { task }, options)));
      await onChange();
    } catch (error) {
      const asked = error instanceof ApiError ? error.details?.questions : undefined;
      if (!Array.isArray(asked)) throw error;
      setQuestions(asked);
      throw new Error("Answer the question above, then save again.");
    }
  }

  const names = Object.keys(vars).map((name) => `{{${name}}}`);
  return (
    <div className="grid grid-cols-1 gap-4 p-4">
      {handOver.isRelayed && !handOver.isInUse ? (
        <Notice>Legwork has left the tab, so nothing more is recorded. Save these steps, or discard them.</Notice>
      ) : (
        <p role="status" className="flex items-center gap-2 font-medium">
          <span className="size-2 shrink-0 rounded-full bg-bad motion-safe:animate-pulse" />
          {pointing ? `Click ${MARKS[pointing][1]}.` : "Recording. Do the task once, by hand."}
        </p>
      )}
      <RecordedSteps steps={steps} questions={questions} onEdit={edit} />
      <div className="grid gap-1.5">
        <Caption>Point at something on the page</Caption>
        <div className="flex flex-wrap gap-2">
          {Object.entries(MARKS).map(([kind, [label, what]]) => (
            <ActionButton
              key={kind}
              icon="pointer"
              look={pointing === kind ? "primary" : "plain"}
              title={`Your next click marks ${what}`}
              action={() => change("POST", `${path}/marks`, { as: pointing === kind ? null : kind })}
            >
              {label}
            </ActionButton>
          ))}
        </div>
      </div>
      <Form
        submit="Save recipe"
        onSubmit={finish}
        buttons={<ActionButton action={() => change("DELETE", path)}>Discard</ActionButton>}
      >
        <Field label="What does it do?" name="task" hint={names.length > 0 && `Its values: ${names.join(", ")}`}>
          <TextArea required rows={2} value={task} onChange={({ target }) => setTask(target.value)} />
        </Field>
      </Form>
    </div>
  );
}

export function TeachView(here: InTab): ReactNode {
  const { legwork } = useApi();
  const { sessionId, isRelayed } = here.handOver;
  const path = route`/sessions/${sessionId}/recording`;
  const { data: recording, error, mutate } = useGet<Recording>(path, () => REFRESH_MS);
  const [taught, setTaught] = useState<RecordedRecipe>();
  const hasNone = error instanceof ApiError && error.status === 404;
  if (recording && !hasNone)
    return <Lesson {...here} recording={recording} path={path} onChange={mutate} onTaught={setTaught} />;
  if (!hasNone) return <Pending error={error} />;
  return (
    <div className="grid grid-cols-1 gap-3 p-4">
      {taught && <Taught recipe={taught} />}
      <h1 className="font-semibold text-base">Teach by showing</h1>
      <p className="text-muted">
        Do the task once {isRelayed ? "in this tab" : "in the server's browser, having taken it over"}, from the page
        that is open now. Legwork makes a recipe of it, with no model. Passwords are not kept.
      </p>
      <div>
        <ActionButton look="primary" icon="ring" action={() => legwork.request("POST", path, {}).then(() => mutate())}>
          Start recording
        </ActionButton>
      </div>
    </div>
  );
}

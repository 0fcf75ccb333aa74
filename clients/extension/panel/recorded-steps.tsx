import type { ReactNode } from "react";
import { ActionButton, Checkbox, Input } from "../../../src/console/ui/controls.tsx";
import { Problem } from "../../../src/console/ui/layout.tsx";
import { useAttempt } from "../../../src/console/ui/use-attempt.ts";
import type { Question, RecordedStep, StepEdit } from "../../../src/contract/recordings.ts";

interface StepsProps {
  steps: RecordedStep[];
  questions: Question[];
  onEdit(edit: StepEdit): Promise<unknown>;
}

function StepRow({
  step,
  question,
  onEdit,
}: { step: RecordedStep; question?: Question } & Pick<StepsProps, "onEdit">): ReactNode {
  const { id, text, value, secret, optional, problem, write } = step;
  const { error, attempt } = useAttempt();
  const edit = (fields: Omit<StepEdit, "id">): Promise<void> => attempt(() => onEdit({ id, ...fields }));
  return (
    <li className="flex items-start gap-1">
      <details className="min-w-0 flex-1 py-1.5">
        <summary className="wrap-anywhere">
          {text}
          {optional && <span className="text-muted"> (if it is there)</span>}
        </summary>
        <div className="mt-2 grid grid-cols-1 gap-2 pl-3">
          {(value !== null || secret) && (
            <Input
              aria-label={`The name of the value in: ${text}`}
              placeholder="No name: the same in every run"
              defaultValue={step.var ?? ""}
              onBlur={({ target }) => target.value !== (step.var ?? "") && edit({ var: target.value.trim() || null })}
            />
          )}
          <Checkbox
            label="Only if it is there"
            checked={optional}
            onChange={(checked) => edit({ optional: checked })}
          />
        </div>
      </details>
      <ActionButton look="ghost" icon="trash" title={`Remove: ${text}`} action={() => onEdit({ id, removed: true })} />
      <div className="grid basis-full gap-2 empty:hidden">
        <Problem error={error ?? (problem ? { message: problem } : undefined)} />
        {write === "refused" && <Problem error={{ message: "The site refused what this sent." }} />}
        {question && (
          <div className="grid grid-cols-1 justify-items-start gap-2 rounded-lg border border-warn/40 bg-warn/5 p-3">
            <p className="wrap-anywhere font-medium">{question.message}</p>
            {question.row.map((row) => (
              <label key={row} className="wrap-anywhere flex gap-2">
                <input type="radio" name={id} className="accent-accent" onChange={() => edit({ row })} />
                {row}
              </label>
            ))}
          </div>
        )}
      </div>
    </li>
  );
}

export function RecordedSteps({ steps, questions, onEdit }: StepsProps): ReactNode {
  return (
    <ol aria-label="Recorded steps" className="grid grid-cols-1 text-[13px] leading-5 *:flex-wrap empty:hidden">
      {steps.map((step) => (
        <StepRow
          key={step.id}
          step={step}
          question={questions.find((asked) => asked.step === step.id)}
          onEdit={onEdit}
        />
      ))}
    </ol>
  );
}

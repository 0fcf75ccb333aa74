import { type ReactNode, useState } from "react";
import type { Question, RecordedStep, StepEdit } from "../../contract/recordings.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { useAttempt } from "../ui/use-attempt.ts";
import { RowChoice, StepOptions } from "./step-options.tsx";

interface StepsProps {
  steps: RecordedStep[];
  questions: Question[];
  onEdit(edit: StepEdit): Promise<unknown>;
}

interface StepProps extends Pick<StepsProps, "onEdit"> {
  step: RecordedStep;
  question?: Question;
  onRemove(): Promise<unknown>;
}

function asidesOf({ var: name, value, type, secret, signsIn, optional, write }: RecordedStep): string[] {
  return [
    name !== null && value !== null && type !== "value" && `“${value}”`,
    secret && "secret, not kept",
    signsIn && "signs in",
    optional && "only if it is there",
    !signsIn && write === "accepted" && "sent",
    !signsIn && write === "unknown" && "sent, with no clear answer",
  ].filter((aside) => typeof aside === "string");
}

function StepRow({ step, question, onEdit, onRemove }: StepProps): ReactNode {
  const { id, text, problem, write } = step;
  const { error, attempt } = useAttempt();
  const edit = (fields: Omit<StepEdit, "id">): Promise<void> => attempt(() => onEdit({ id, ...fields }));
  const asksForRow = question !== undefined && question.row.length > 0;
  const trouble = asksForRow ? undefined : (question?.why ?? problem);
  return (
    <li className="flex flex-wrap items-start gap-x-1 border-b">
      <details className="min-w-0 flex-1 py-1.5">
        <summary className="wrap-anywhere">
          {text}
          <span className="block truncate pl-3.5 text-muted text-xs">{asidesOf(step).join(" · ")}</span>
        </summary>
        <StepOptions step={step} edit={edit} />
      </details>
      <ActionButton look="ghost" icon="trash" title={`Remove: ${text}`} action={onRemove} />
      <div className="grid basis-full grid-cols-1 gap-2 pb-2 empty:hidden">
        <Problem error={error} />
        {trouble && <Problem error={{ message: `${trouble} Remove it, or do it another way.` }} />}
        {write === "refused" && <Problem error={{ message: "The site refused what this sent." }} />}
        {asksForRow && (
          <div className="grid grid-cols-1 gap-2 rounded-lg border border-warn/40 bg-warn/5 p-3">
            <p className="wrap-anywhere font-medium">{question.why}</p>
            <RowChoice step={step} edit={edit} />
          </div>
        )}
      </div>
    </li>
  );
}

export function RecordedSteps({ steps, questions, onEdit }: StepsProps): ReactNode {
  const [removed, setRemoved] = useState<RecordedStep[]>([]);
  const last = removed.at(-1);
  const remove = (step: RecordedStep): Promise<void> =>
    onEdit({ id: step.id, removed: true }).then(() => setRemoved((now) => [...now, step]));
  const putBack = ({ id }: RecordedStep): Promise<void> =>
    onEdit({ id, removed: false }).then(() => setRemoved((now) => now.slice(0, -1)));
  return (
    <div className="grid grid-cols-1 gap-1 text-[13px] leading-5">
      <ol aria-label="Recorded steps" className="grid grid-cols-1 border-t empty:hidden">
        {steps.map((step) => (
          <StepRow
            key={step.id}
            step={step}
            question={questions.find((asked) => asked.step === step.id)}
            onEdit={onEdit}
            onRemove={() => remove(step)}
          />
        ))}
      </ol>
      {steps.length === 0 && <p className="text-muted">Your steps appear here.</p>}
      {last && (
        <p className="flex items-center gap-1 text-muted">
          <span className="min-w-0 flex-1 truncate">Removed: {last.text}</span>
          <ActionButton look="ghost" action={() => putBack(last)}>
            Undo
          </ActionButton>
        </p>
      )}
    </div>
  );
}

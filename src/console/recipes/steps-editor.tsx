import { type ReactNode, useState } from "react";
import { type Blank, recipeSentence } from "../../client/describe.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { Button, Checkbox, Choice } from "../ui/controls.tsx";
import { Part } from "../ui/form.tsx";
import { NEW_STEPS, withText } from "./step-edits.ts";

const BLANKS: Record<string, string> = { name: "control", field: "control", near: "nearby text", url: "address" };
const PRESSES = ["click", "press", "click_at"];

interface StepsEditorProps {
  steps: RecipeStep[];
  /** `removed` is the place of the step that went, if one did. */
  onChange(steps: RecipeStep[], removed?: number): void;
  /** The API's name for this list, so that a fault shows beside its step. */
  name?: string;
  /** Put before the steps' numbers, in a list within a list. */
  prefix?: string;
}

interface StepProps {
  step: RecipeStep;
  number: string;
  onChange(step: RecipeStep): void;
}

function EditedSentence({ step, number, onChange }: StepProps): ReactNode {
  const parts = recipeSentence(step).map((part, place) => ({ part, place }));
  const labelOf = ({ path }: Blank): string =>
    `Step ${number}: ${BLANKS[String(path.at(-1))] ?? path.findLast((key) => typeof key === "string")}`;
  return (
    <p className="flex flex-wrap items-center gap-1.5">
      {parts.map(({ part, place }) =>
        typeof part === "string" ? (
          <span key={place}>{part}</span>
        ) : (
          <textarea
            key={place}
            aria-label={labelOf(part)}
            rows={1}
            className="field-sizing-content wrap-anywhere min-w-20 max-w-full resize-none rounded-md border bg-panel px-2 py-1"
            value={part.text}
            onChange={({ target }) => onChange(withText(step, part, target.value))}
          />
        ),
      )}
    </p>
  );
}

/** A recipe's steps as sentences whose texts can be changed. Steps can be moved, removed and added. It goes in a `Form`. */
export function StepsEditor({ steps, onChange, name = "steps", prefix = "" }: StepsEditorProps): ReactNode {
  function editorOf(step: RecipeStep, at: number): ReactNode {
    const number = `${prefix}${at + 1}`;
    const change = (changed: RecipeStep): void => onChange(steps.with(at, changed));
    const moveTo = (to: number) => () => onChange(steps.toSpliced(at, 1).toSpliced(to, 0, step));
    const inner = (list: "steps" | "between"): ReactNode =>
      step[list] && (
        <StepsEditor
          steps={step[list]}
          name={`${name}[${at}].${list}`}
          prefix={`${number}${list === "steps" ? "." : " between "}`}
          onChange={(changed) => change({ ...step, [list]: changed })}
        />
      );
    return (
      <li key={at} className="flex gap-3 py-2.5">
        <span className="w-4 shrink-0 pt-2 text-right text-muted text-xs tabular-nums">{at + 1}</span>
        <div className="min-w-0 flex-1">
          <Part name={`${name}[${at}]`}>
            <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
              <EditedSentence step={step} number={number} onChange={change} />
              <div className="ml-auto flex flex-wrap items-center gap-x-3 text-[13px] text-muted">
                {(step.submits || PRESSES.includes(step.action?.type ?? "")) && (
                  <Checkbox
                    label="Submits"
                    checked={!!step.submits}
                    onChange={(on) => change({ ...step, submits: on || undefined })}
                  />
                )}
                {!prefix && !step.judged && (
                  <Checkbox
                    label="Optional"
                    checked={!!step.optional}
                    onChange={(on) => change({ ...step, optional: on || undefined })}
                  />
                )}
                <span className="flex">
                  <Button
                    look="ghost"
                    icon="up"
                    title={`Move step ${number} up`}
                    disabled={at === 0}
                    onClick={moveTo(at - 1)}
                  />
                  <Button
                    look="ghost"
                    icon="down"
                    title={`Move step ${number} down`}
                    disabled={at === steps.length - 1}
                    onClick={moveTo(at + 1)}
                  />
                  <Button
                    look="ghost"
                    icon="trash"
                    title={`Remove step ${number}`}
                    disabled={steps.length === 1}
                    onClick={() => onChange(steps.toSpliced(at, 1), at)}
                  />
                </span>
              </div>
            </div>
          </Part>
          {inner("steps")}
          {step.between && <p className="mt-2 text-muted text-xs">Between two rounds:</p>}
          {inner("between")}
        </div>
      </li>
    );
  }
  return (
    <div>
      <ol className="divide-y">{steps.map(editorOf)}</ol>
      <AddStep onAdd={(step) => onChange([...steps, step])} />
    </div>
  );
}

function AddStep({ onAdd }: { onAdd(step: RecipeStep): void }): ReactNode {
  const [kind, setKind] = useState("0");
  const step = NEW_STEPS[Number(kind)]?.[1];
  return (
    <div className="mt-1 flex max-w-xs gap-2">
      <Choice
        aria-label="Kind of step"
        options={NEW_STEPS.map(([label], at) => [String(at), label])}
        value={kind}
        onChange={setKind}
      />
      <Button icon="plus" onClick={() => step && onAdd(step)}>
        Add step
      </Button>
    </div>
  );
}

import type { ReactNode } from "react";
import { describeAction, describeDuration, describeStep } from "../../client/describe.ts";
import type { Step } from "../../client/index.ts";
import { Icon } from "../ui/icon.tsx";
import { Caption } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import type { RunStory } from "./use-run.ts";

export function Plan({ plan, active }: Pick<RunStory, "plan"> & { active: boolean }): ReactNode {
  if (!plan?.steps.length) return null;
  const stages = plan.steps.map((text, index) => ({ text, index, done: index < plan.done }));
  return (
    <div className="grid gap-1.5 rounded-lg bg-well/60 px-3 py-2.5">
      <Caption>
        Plan · {Math.min(plan.done, stages.length)} of {stages.length}
      </Caption>
      <ol className="grid gap-1">
        {stages.map(({ text, index, done }) => (
          <li key={index} className={`wrap-anywhere flex gap-2 ${index === plan.done ? "font-medium" : "text-muted"}`}>
            <Icon
              name={done ? "check" : active && index === plan.done ? "spinner" : "ring"}
              className={`mt-0.5 ${done ? "text-good" : ""}`}
            />
            {text}
          </li>
        ))}
      </ol>
    </div>
  );
}

/** The values that stand behind a step's `{{names}}`. */
const ValuesOf = ({ step: { values = {} } }: { step: Pick<Step, "values"> }): ReactNode =>
  Object.entries(values).map(([name, value]) => (
    <span key={name} className="line-clamp-3 text-muted text-xs">
      {name}: {value || "(empty)"}
    </span>
  ));

export function StepLine({ step }: { step: Step }): ReactNode {
  const { action, result, durationMs } = step;
  return (
    <span className="flex gap-2">
      <Icon name={result.ok ? "check" : "cross"} className={`mt-0.5 ${result.ok ? "text-good" : "text-bad"}`} />
      <span className="wrap-anywhere min-w-0 flex-1">
        {describeStep(step)}
        <ValuesOf step={step} />
        {action.type === "ask" && result.ok && <span className="block font-medium">Your answer: {result.text}</span>}
        {!result.ok && <span className="block text-bad text-xs">{inWords(result.error)}</span>}
      </span>
      <span className="whitespace-nowrap pt-0.5 text-muted text-xs tabular-nums">{describeDuration(durationMs)}</span>
    </span>
  );
}

const THOUGHT = "wrap-anywhere ml-2 border-l-2 py-0.5 pl-3.5 text-muted";

interface TimelineProps {
  story: RunStory;
  renderStep?(step: Step): ReactNode;
}

export function Timeline({ story: { entries, thinking, doing }, renderStep }: TimelineProps): ReactNode {
  return (
    <ol aria-label="Steps" className="grid gap-1.5 text-[13px] leading-5 empty:hidden">
      {entries.map((entry) => (
        <li key={entry.id}>
          {"step" in entry && (renderStep?.(entry.step) ?? <StepLine step={entry.step} />)}
          {"unfinished" in entry && (
            <span className="flex gap-2">
              <Icon name="stop" className="mt-0.5 text-warn" />
              <span className="wrap-anywhere min-w-0">
                {describeAction(entry.unfinished.action)}
                <ValuesOf step={entry.unfinished} />
                <span className="block text-warn text-xs">This was under way when the run ended.</span>
              </span>
            </span>
          )}
          {"approval" in entry && <p className={THOUGHT}>{entry.approval}</p>}
          {"thought" in entry && <p className={THOUGHT}>{entry.thought}</p>}
          {"refusal" in entry && <p className={`${THOUGHT} border-warn text-warn`}>Not verified: {entry.refusal}</p>}
        </li>
      ))}
      {thinking && <li className={`${THOUGHT} border-accent`}>{thinking}</li>}
      {doing && (
        <li className="wrap-anywhere flex gap-2 font-medium">
          <Icon name="spinner" className="mt-0.5 text-busy" />
          {describeAction(doing.action)}
        </li>
      )}
    </ol>
  );
}

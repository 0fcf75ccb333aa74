import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import type { Run, Step } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import type { RunSettings } from "../../contract/runs.ts";
import { useApi, useGet } from "../api.ts";
import { LiveView } from "../live/live-view.tsx";
import { ShowStepButton } from "../teach/show-step.tsx";
import { ActionButton, Button } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Card, Empty, Pairs, Pending, Problem, View } from "../ui/layout.tsx";
import { Status } from "../ui/status.tsx";
import { mayHaveArrived, Outcome, SEND_AGAIN, statusOf, summaryOf, titleOf } from "./outcome.tsx";
import { Question } from "./question.tsx";
import { StepDetail } from "./step-detail.tsx";
import { Plan, StepLine, Timeline } from "./story.tsx";
import { useRun } from "./use-run.ts";

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function useArrowKeys(move: (by: number) => void): void {
  const onKey = useEffectEvent(({ key, altKey, metaKey }: KeyboardEvent) => {
    const by = ARROWS[key];
    if (by && !altKey && !metaKey) move(by);
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

function Stepper({ at, count, onMove }: { at: number; count: number; onMove(to: number): void }): ReactNode {
  const move = (by: number): void => onMove(Math.max(0, Math.min(count - 1, at + by)));
  useArrowKeys(move);
  return (
    <>
      <Button look="ghost" icon="left" title="Previous step" disabled={at === 0} onClick={() => move(-1)} />
      <span role="status" className="whitespace-nowrap text-muted text-xs tabular-nums">
        Step {at + 1} of {count}
      </span>
      <Button look="ghost" icon="right" title="Next step" disabled={at === count - 1} onClick={() => move(1)} />
    </>
  );
}

function Actions({ run, canRepeat }: { run: Run; canRepeat: boolean }): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  return (
    <>
      <ShowStepButton runId={run.id} error={run.error} />
      {run.jobId && (
        <Button icon="table" onClick={() => navigate(`/jobs/${run.jobId}`)}>
          Open its job
        </Button>
      )}
      {!hasEnded(run) && (
        <ActionButton icon="stop" action={() => legwork.runs.stop(run.id)}>
          Stop
        </ActionButton>
      )}
      {hasEnded(run) && canRepeat && (
        <ActionButton
          icon="repeat"
          ask={mayHaveArrived(run) ? SEND_AGAIN : undefined}
          action={() => navigate(`/runs/${run.id}/again`)}
        >
          {run.status === "succeeded" ? "Run again" : "Try again"}
        </ActionButton>
      )}
      {hasEnded(run) && !run.jobId && (
        <DeleteButton what="this run" path={route`/runs/${run.id}`} onDeleted={() => navigate("/runs")} />
      )}
    </>
  );
}

export function ReplayView({ id }: { id: string }): ReactNode {
  const { data: settings } = useGet<RunSettings>(route`/runs/${id}/settings`);
  const story = useRun(id);
  const [chosen, setChosen] = useState<number>();
  const { run, waiting, error } = story;
  if (!run) return <Pending error={error} />;

  const ended = hasEnded(run);
  const steps = story.entries.flatMap((entry) => ("step" in entry ? [entry.step] : []));
  const at = chosen ?? steps.length - 1;
  const shown = steps[at];
  const stepButton = (step: Step): ReactNode => (
    <button
      type="button"
      aria-current={step === shown ? "step" : undefined}
      onClick={() => setChosen(steps.indexOf(step))}
      className="-mx-2 -my-0.5 block w-[calc(100%+1rem)] rounded-md px-2 py-1 text-left hover:bg-well aria-[current]:bg-accent/10"
    >
      <StepLine step={step} />
    </button>
  );
  const lead = (
    <span className="flex flex-wrap items-center gap-2">
      <Status status={waiting ? "waiting" : statusOf(run)} /> {ended && summaryOf(run)}
    </span>
  );
  return (
    <View title={titleOf(run)} lead={lead} actions={<Actions run={run} canRepeat={settings?.task !== undefined} />}>
      <Problem error={error} />
      <div className="grid items-start gap-4 lg:grid-cols-[22rem_1fr]">
        <Card className="grid grid-cols-1 gap-3 p-4 empty:hidden">
          {ended && <Outcome run={run} />}
          {ended && run.recipeNote && <p className="wrap-anywhere text-muted text-xs">{run.recipeNote}</p>}
          <Pairs pairs={Object.entries(settings?.vars ?? {})} />
          <Plan plan={story.plan} active={!ended} />
          <Timeline story={story} renderStep={ended ? stepButton : undefined} />
          {waiting && <Question key={waiting.id} runId={id} waiting={waiting} />}
        </Card>
        <div className="grid min-w-0 gap-4 max-lg:order-first lg:sticky lg:top-4">
          {!ended && <LiveView path={run.status === "queued" ? undefined : route`/runs/${id}`} />}
          {ended && shown && (
            <StepDetail
              step={shown}
              snapshot={steps.findLast((step, index) => index <= at && step.snapshot)?.snapshot}
              controls={<Stepper at={at} count={steps.length} onMove={setChosen} />}
            />
          )}
          {ended && !shown && <Empty icon="play" title="This run finished no step" />}
        </div>
      </div>
    </View>
  );
}

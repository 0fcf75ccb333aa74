import { type ReactNode, useEffect, useEffectEvent } from "react";
import { plural } from "../../client/describe.ts";
import type { Run } from "../../client/index.ts";
import { hasEnded } from "../../client/wait.ts";
import { Outcome, summaryOf, titleOf } from "../replay/outcome.tsx";
import { Question } from "../replay/question.tsx";
import { Plan, Timeline } from "../replay/story.tsx";
import { useRun } from "../replay/use-run.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { Status } from "../ui/status.tsx";

interface ExchangeProps {
  listed: Run;
  latest: boolean;
  replayHref: string;
  onEnd(): void;
  onTryAgain?(run: Run): Promise<void>;
}

/** One turn of the chat: the task, and what came of it. Earlier turns fold their steps away. */
export function Exchange({ listed, latest, replayHref, onEnd, onTryAgain }: ExchangeProps): ReactNode {
  const story = useRun(listed.id);
  const run = hasEnded(listed) ? listed : (story.run ?? listed);
  const ended = hasEnded(run);
  const waiting = ended ? undefined : story.waiting;
  const announceEnd = useEffectEvent(() => hasEnded(listed) || onEnd());
  useEffect(() => {
    if (ended) announceEnd();
  }, [ended]);
  return (
    <article className="grid grid-cols-1 gap-3">
      <p className="wrap-anywhere ml-8 max-h-48 justify-self-end overflow-y-auto whitespace-pre-wrap rounded-2xl rounded-br-md bg-well px-3.5 py-2.5">
        {titleOf(run)}
      </p>
      <details open={latest} className="*:not-first:mt-3">
        <summary className="w-fit text-muted text-xs">
          {plural(story.entries.filter((entry) => "step" in entry).length, "step")}
        </summary>
        <Plan plan={story.plan} active={!ended} />
        <Timeline story={story} />
      </details>
      {waiting && <Question key={waiting.id} runId={run.id} waiting={waiting} />}
      <Problem error={story.error} />
      {ended && <Outcome run={run} />}
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
        <span role="status">
          <Status status={waiting ? "waiting" : run.status} />
        </span>
        {ended && run.status !== "succeeded" && onTryAgain && (
          <ActionButton look="ghost" icon="repeat" action={() => onTryAgain(run)}>
            Try again
          </ActionButton>
        )}
        {ended && (
          <>
            <a href={replayHref} className="ml-auto font-medium text-accent hover:underline">
              Replay
            </a>
            <span className="w-full">{summaryOf(run)}</span>
          </>
        )}
      </div>
    </article>
  );
}

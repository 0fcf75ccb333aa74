import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { ApiError } from "../../../src/client/index.ts";
import { route } from "../../../src/client/transport.ts";
import { useApi, useGet } from "../../../src/console/api.ts";
import { REFRESH_MS, RecordingPanel } from "../../../src/console/teach/recording-panel.tsx";
import { ActionButton } from "../../../src/console/ui/controls.tsx";
import { Notice, Pending } from "../../../src/console/ui/layout.tsx";
import type { RecordedRecipe, Recording } from "../../../src/contract/recordings.ts";
import type { InTab } from "./here.ts";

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

/** With `stoppedRun`, only the step at which that run's recipe stopped is shown. */
export function TeachView({ handOver, stoppedRun }: InTab & { stoppedRun?: string }): ReactNode {
  const { sessionId, isRelayed, isInUse } = handOver;
  const remote = useApi().legwork.sessions.use(sessionId).recording;
  const path = route`/sessions/${sessionId}/recording`;
  const { data: recording, error, mutate } = useGet<Recording>(path, () => REFRESH_MS);
  const [taught, setTaught] = useState<RecordedRecipe>();
  const hasNone = error instanceof ApiError && error.status === 404;
  if (recording && !hasNone) {
    return (
      <div className="grid grid-cols-1 gap-4 p-4">
        <RecordingPanel
          recording={recording}
          halted={isRelayed && !isInUse ? "Legwork has left the tab, so nothing more is recorded." : undefined}
          onChange={mutate}
          onTaught={(recipe) => mutate().then(() => setTaught(recipe))}
          onDiscard={() => remote.drop().then(() => mutate())}
        />
      </div>
    );
  }
  if (!hasNone) return <Pending error={error} />;
  const run = taught ? undefined : stoppedRun;
  const where = isRelayed ? "in this tab" : "in the server's browser, having taken it over";
  const start = (): Promise<unknown> => remote.start(run ? { run, here: true } : {}).then(() => mutate());
  return (
    <div className="grid grid-cols-1 gap-3 p-4">
      {taught && <Taught recipe={taught} />}
      <h1 className="font-semibold text-base">{run ? "Show one step" : "Teach by showing"}</h1>
      <p className="text-muted">
        {run
          ? `Go to the page on which the run stopped, ${where}. Then record the step that it could not do.`
          : `Do the task once ${where}, from the page that is open now. Legwork makes a recipe of it, with no model.`}{" "}
        Passwords are not kept.
      </p>
      <div>
        <ActionButton look="primary" icon="record" action={start}>
          Start recording
        </ActionButton>
      </div>
    </div>
  );
}

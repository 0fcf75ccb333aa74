// Opens the page on which a run's recipe stopped, so that the person can show that step.
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { ApiError, type Run } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { JobSettings } from "../../contract/jobs.ts";
import { useApi, useGet } from "../api.ts";
import { once } from "../once.ts";
import { titleOf } from "../replay/outcome.tsx";
import { Button } from "../ui/controls.tsx";
import { Form } from "../ui/form.tsx";
import { Card, Notice, Pending, Problem, View } from "../ui/layout.tsx";
import { inWords, type Trouble } from "../ui/problems.ts";
import { useWork } from "../work/use-work.ts";
import { ValueFields } from "../work/value-fields.tsx";
import { draftFrom, fieldsOf } from "../work/work-draft.ts";
import { useLesson } from "./lesson.ts";

/** Offered where a recipe stopped and no model took over. */
export function ShowStepButton({ runId, error }: { runId: string | null; error: Trouble | null }): ReactNode {
  const [, navigate] = useLocation();
  if (!runId || !error?.details?.stoppedAt) return null;
  return (
    <Button icon="record" title="If the site has changed" onClick={() => navigate(route`/runs/${runId}/show`)}>
      Show this step
    </Button>
  );
}

function Start({ run, settings }: { run: Run; settings: JobSettings }): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const [earlier, setLesson] = useLesson();
  const { work, drop } = useWork(`step of ${run.id}`, draftFrom(settings));
  const isUnderWay = earlier !== undefined && !earlier.taught;

  async function start(): Promise<void> {
    // A job keeps its secrets for a retry. A run does not.
    const { vars, secrets } = run.jobId ? {} : fieldsOf(work.draft, false);
    if (isUnderWay) await legwork.sessions.use(earlier.sessionId).close();
    const session = await once("lesson", (options) => legwork.sessions.create(settings.session, options));
    let notLed: string | undefined;
    try {
      await session.recording.start({ run: run.id, vars, secrets });
    } catch (error) {
      const why = error instanceof ApiError ? error.details?.notLed : undefined;
      if (typeof why !== "string") return session.close().then(() => Promise.reject(error));
      notLed = inWords({ message: why });
    }
    setLesson({ sessionId: session.id, uploads: [], stopped: { runId: run.id, jobId: run.jobId, notLed } });
    drop();
    navigate("/teach");
  }

  return (
    <View title="Show one step" lead={titleOf(run)} narrow>
      <Card className="p-4 md:p-5">
        <Form submit="Open that page" onSubmit={start} onCancel={() => history.back()}>
          <Problem error={run.error} />
          <p>
            Legwork does the earlier steps again, sending nothing, and hands you the browser. Show what must be done
            there now, and the recipe gets a new version.
          </p>
          {!run.jobId && <ValueFields {...work} hasRows={false} />}
          {isUnderWay && <Notice>This discards the recording that is under way in Teach.</Notice>}
        </Form>
      </Card>
    </View>
  );
}

export function ShowStep({ id }: { id: string }): ReactNode {
  const { data: run, error } = useGet<Run>(route`/runs/${id}`);
  const owner = run && (run.jobId ? route`/jobs/${run.jobId}` : route`/runs/${id}`);
  const settings = useGet<JobSettings>(owner && `${owner}/settings`);
  if (!run || !settings.data) return <Pending error={error ?? settings.error} />;
  return <Start run={run} settings={settings.data} />;
}

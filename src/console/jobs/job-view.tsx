import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { describeDuration, durationOf } from "../../client/describe.ts";
import type { Job, JobItem, Page } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi, useGet } from "../api.ts";
import { Question } from "../replay/question.tsx";
import { ActionButton, Button } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Notice, Pending, Problem, Stats, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { JobStatus } from "./job-status.tsx";
import { NewSecrets, RetryButton } from "./retry.tsx";
import { rowName } from "./row-panel.tsx";
import { Rows } from "./rows.tsx";
import { type JobControls, REFRESH_MS, useJob } from "./use-job.ts";

function Questions({ job }: { job: Job }): ReactNode {
  const { data } = useGet<Page<JobItem>>(`${route`/jobs/${job.id}/results`}?status=running`, () => REFRESH_MS);
  return data?.data.map(
    (item) =>
      item.waiting &&
      item.runId && <Question key={item.waiting.id} runId={item.runId} waiting={item.waiting} about={rowName(item)} />,
  );
}

function Actions({ controls }: { controls: JobControls }): ReactNode {
  const { jobs } = useApi().legwork;
  const [, navigate] = useLocation();
  const { job, show } = controls;
  const path = route`/jobs/${job.id}`;
  if (hasEnded(job)) {
    return (
      <>
        <RetryButton controls={controls} />
        <Button icon={job.dryRun ? "play" : "upload"} onClick={() => navigate(`${path}/again`)}>
          {job.dryRun ? "Run for real" : "Run again with a new file"}
        </Button>
        <DeleteButton what="this job and its results" path={path} onDeleted={() => navigate("/jobs")} />
      </>
    );
  }
  const isPaused = job.status === "paused";
  return (
    <>
      <ActionButton
        icon={isPaused ? "play" : "pause"}
        action={() => show(isPaused ? jobs.resume(job.id) : jobs.pause(job.id))}
      >
        {isPaused ? "Resume" : "Pause"}
      </ActionButton>
      <ActionButton icon="stop" action={() => show(jobs.stop(job.id))}>
        Stop
      </ActionButton>
    </>
  );
}

function statsOf(job: Job): Record<string, string> {
  const { total, succeeded, failed } = job.counts;
  const elapsed = durationOf({ ...job, endedAt: job.endedAt ?? new Date().toISOString() });
  return {
    [job.dryRun ? "Filled in" : "Succeeded"]: `${succeeded.toLocaleString()} of ${total.toLocaleString()}`,
    Failed: failed.toLocaleString(),
    ...(job.skipped > 0 && { Skipped: job.skipped.toLocaleString() }),
    "Model calls": job.usage.modelCalls.toLocaleString(),
    Time: describeDuration(Math.max(0, elapsed ?? 0)),
  };
}

export function JobView({ id }: { id: string }): ReactNode {
  const { controls, error } = useJob(id);
  if (!controls) return <Pending error={error} />;
  const { job } = controls;
  const lead = (
    <div className="grid justify-items-start gap-1.5">
      {job.fileName && (
        <p className="wrap-anywhere line-clamp-2" title={job.task ?? undefined}>
          {job.task}
        </p>
      )}
      <JobStatus job={job} />
    </div>
  );
  return (
    <View title={job.fileName ?? job.task ?? id} lead={lead} actions={<Actions controls={controls} />}>
      <Problem error={error ?? job.error} />
      {job.error?.code === "sign_in_failed" && hasEnded(job) && <NewSecrets controls={controls} />}
      {!hasEnded(job) && <Questions job={job} />}
      {job.resumesAt && (
        <Notice>
          The site is busy or down. The job tries it again at <Time at={job.resumesAt} />.
        </Notice>
      )}
      {job.dryRun && <Notice>This is a dry run: the forms are filled in, and nothing is sent.</Notice>}
      {job.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Stats stats={statsOf(job)} />
      <Rows controls={controls} />
    </View>
  );
}

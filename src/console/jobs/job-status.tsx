import type { ReactNode } from "react";
import type { Job } from "../../client/index.ts";
import { Status } from "../ui/status.tsx";
import { useWaiting } from "../waiting.tsx";

/** A job that waits for a person is not just running, and a dry run has not done the work. */
export function JobStatus({ job: { id, status, dryRun } }: { job: Job }): ReactNode {
  const isWaiting = useWaiting().some(({ jobId }) => jobId === id);
  if (isWaiting && status === "running") return <Status status="waiting" />;
  return <Status status={dryRun && status === "succeeded" ? "dry run" : status} />;
}

import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useWaiting } from "../../../src/console/waiting.tsx";

const REFRESH_MS = 1500;

/** Leads from any view to the one in which a run waits for its user. */
export function WaitingBar(): ReactNode {
  const [location] = useLocation();
  const [run] = useWaiting(REFRESH_MS);
  const place = run?.jobId ? `/jobs/${run.jobId}` : "/";
  if (!run || location === place || location === `/runs/${run.id}`) return null;
  return (
    <Link href={place} role="alert" className="shrink-0 truncate border-b bg-warn/15 px-4 py-2">
      <b className="font-semibold">Waiting for you:</b> {run.waiting?.message}
    </Link>
  );
}

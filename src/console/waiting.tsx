import { type ReactNode, useEffect } from "react";
import useSWR from "swr";
import { useLocation } from "wouter";
import type { Page, Run } from "../client/index.ts";
import { useApi } from "./api.ts";
import { chatSessionId } from "./chat/use-chat.ts";
import { Icon } from "./ui/icon.tsx";

const REFRESH_MS = 1500;

/** The runs that wait for a person, oldest first, the rows of jobs among them. */
export function useWaiting(refreshInterval = 0): Run[] {
  const { legwork } = useApi();
  const read = (): Promise<Page<Run>> => legwork.runs.list({ status: "waiting", withItems: "true" });
  // A tab in the background says it in its title.
  return useSWR("waiting", read, { refreshInterval, refreshWhenHidden: true }).data?.data.toReversed() ?? [];
}

function placeOf({ id, jobId, sessionId }: Run): string {
  if (jobId) return `/jobs/${jobId}`;
  return sessionId && sessionId === chatSessionId() ? "/" : `/runs/${id}`;
}

/** Leads from any view to whatever waits in another. */
export function WaitingBar(): ReactNode {
  const [location] = useLocation();
  const all = useWaiting(REFRESH_MS);
  useEffect(() => {
    document.title = all.length > 0 ? `(${all.length}) Waiting for you · Legwork` : "Legwork";
  }, [all.length]);
  const [first, ...others] = all.filter((run) => location !== placeOf(run) && location !== `/runs/${run.id}`);
  if (!first) return null;
  return (
    <div role="alert" className="bg-panel">
      <a
        href={`#${placeOf(first)}`}
        className="flex items-center gap-2 border-b bg-warn/15 px-4 py-2.5 -outline-offset-2"
      >
        <Icon name="alert" className="text-warn" />
        <span className="min-w-0 flex-1 truncate">
          <b className="font-semibold">Waiting for you{others.length > 0 && ` (${others.length + 1})`}:</b>{" "}
          {first.waiting?.message}
        </span>
        <span className="font-medium underline underline-offset-2">Answer</span>
      </a>
    </div>
  );
}

import type { ReactNode } from "react";
import useSWR from "swr";
import { useApi } from "../api.ts";
import { Caption, Notice, Pending, Problem, Stats, View } from "../ui/layout.tsx";
import { useHealth } from "../use-health.ts";
import { describeBytes } from "./amounts.ts";
import { PausedByRestore } from "./restore.tsx";
import { useIsOperator } from "./use-operator.ts";

const REFRESH_MS = 3000;

/** The sum of a metric's series in Prometheus's text, or of those with one status. */
function sumIn(metrics: string, name: string, status?: string): number {
  const series = new RegExp(`^${name}${status ? `\\{status="${status}"\\}` : "(?:\\{.*\\})?"} (\\S+)$`, "gm");
  return [...metrics.matchAll(series)].reduce((sum, [, value]) => sum + Number(value), 0);
}

function Machine({ metrics }: { metrics: string }): ReactNode {
  const { data: health } = useHealth();
  const stats = {
    Health: <span className="capitalize">{health?.status ?? "–"}</span>,
    "Browsers busy": health ? `${health.pool.inUse} of ${health.pool.max}` : "–",
    "Free disk": describeBytes(sumIn(metrics, "legwork_disk_free_bytes")),
    "Server's memory": describeBytes(sumIn(metrics, "process_resident_memory_bytes")),
  };
  return (
    <>
      <Caption>This machine</Caption>
      {health && health.disk !== "ok" && (
        <Notice>The disk is {health.disk === "low" ? "nearly full" : "full"}. Delete files, runs or jobs.</Notice>
      )}
      <Stats stats={stats} />
    </>
  );
}

export function ServerView(): ReactNode {
  const { readMetrics } = useApi();
  const isOperator = useIsOperator();
  const { data: metrics, error } = useSWR<string, Error>("metrics", readMetrics, { refreshInterval: REFRESH_MS });
  if (metrics === undefined) return <Pending error={error} />;
  const count = (name: string, status?: string): string => sumIn(metrics, name, status).toLocaleString();
  const work = {
    "Runs under way": count("legwork_runs_open", "(?:running|waiting)"),
    "Runs queued": count("legwork_runs_open", "queued"),
    "Jobs not ended": count("legwork_jobs_open"),
    "Rows queued": count("legwork_job_items", "queued"),
    "Webhooks to send": count("legwork_webhook_backlog"),
    Stored: describeBytes(sumIn(metrics, "legwork_stored_bytes")),
  };
  return (
    <View title="Server" lead="What it is doing now. Prometheus can read the same figures at /metrics.">
      <Problem error={error} />
      <PausedByRestore />
      {isOperator && <Machine metrics={metrics} />}
      <Caption>{isOperator ? "All keys" : "This key"}</Caption>
      <Stats stats={work} />
    </View>
  );
}

import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { BrowserPool } from "../browser/types.ts";
import type { Context } from "./context.ts";
import type { Executor } from "./execution/executor.ts";

export interface Metrics {
  countRequest(labels: { method: string; route: string; status: number }, seconds: number): void;
  /** In Prometheus's text format. */
  report(): Promise<string>;
}

export function createMetrics({ store }: Context, pool: BrowserPool, executor: Executor): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });

  const requests = new Histogram({
    ...named("legwork_http_request_duration_seconds", "Time until the answer began.", "method", "route", "status"),
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
  });
  const runs = new Counter(named("legwork_runs_total", "Runs that ended on this machine.", "status", "via", "code"));
  const durations = new Histogram({
    ...named("legwork_run_duration_seconds", "Time from a run's start to its end."),
    buckets: [0.25, 1, 5, 15, 60, 300],
  });
  const calls = new Counter(named("legwork_model_calls_total", "Model calls of the runs that ended."));
  const tokens = new Counter(named("legwork_model_tokens_total", "Model tokens of the runs that ended.", "direction"));
  const openRuns = new Gauge(named("legwork_runs_open", "Runs that have not ended, on all machines.", "status"));
  const browsers = new Gauge(named("legwork_pool_browsers", "Browsers of this machine.", "state"));
  const most = new Gauge(named("legwork_pool_max", "The most browsers that this machine runs."));
  const waiting = new Gauge(named("legwork_pool_waiting", "Sessions and runs that wait for a browser."));
  const memory = new Gauge(named("process_resident_memory_bytes", "The server's memory, without its browsers."));

  executor.onEnd((run) => {
    runs.inc({ status: run.status, via: run.via ?? "", code: run.error?.code ?? "" });
    if (run.startedAt && run.endedAt) durations.observe((run.endedAt - run.startedAt) / 1000);
    calls.inc(run.modelCalls);
    tokens.inc({ direction: "input" }, run.inputTokens);
    tokens.inc({ direction: "output" }, run.outputTokens);
    return [];
  });

  return {
    countRequest: (labels, seconds) => requests.observe(labels, seconds),
    async report() {
      const open = await store.runs.open();
      for (const status of ["queued", "running", "waiting"]) {
        openRuns.set({ status }, open.filter((run) => run.status === status).length);
      }
      const stats = pool.stats();
      browsers.set({ state: "idle" }, stats.idle);
      browsers.set({ state: "in_use" }, stats.inUse);
      most.set(stats.max);
      waiting.set(stats.waiting);
      memory.set(process.memoryUsage.rss());
      return registry.metrics();
    },
  };
}

import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { BrowserPool } from "../browser/types.ts";
import { itemStatusSchema } from "../contract/jobs.ts";
import { createJobStore } from "../store/jobs.ts";
import type { RunRow } from "../store/runs.ts";
import { createWebhookStore } from "../store/webhooks.ts";
import type { Context } from "./context.ts";
import type { Executor } from "./execution/executor.ts";
import { isOperator } from "./tenants/access.ts";
import type { Principal } from "./tenants/principal.ts";

export interface Metrics {
  countRequest(labels: { method: string; route: string; status: number }, seconds: number): void;
  /** In Prometheus's text format: the whole server's for the operator, and for a tenant only its own work. */
  report(principal: Principal): Promise<string>;
}

const namedIn =
  (registry: Registry) =>
  (name: string, help: string, ...labelNames: string[]) => ({ name, help, labelNames, registers: [registry] });

/** The metrics of work, for one tenant or for all. */
function createWorkMetrics({ store }: Context, tenantId?: string) {
  const registry = new Registry();
  const named = namedIn(registry);
  const runs = new Counter(named("legwork_runs_total", "Runs that ended on this machine.", "status", "via", "code"));
  const durations = new Histogram({
    ...named("legwork_run_duration_seconds", "Time from a run's start to its end."),
    buckets: [0.25, 1, 5, 15, 60, 300],
  });
  const calls = new Counter(named("legwork_model_calls_total", "Model calls of the runs that ended."));
  const tokens = new Counter(named("legwork_model_tokens_total", "Model tokens of the runs that ended.", "direction"));
  const openRuns = new Gauge(named("legwork_runs_open", "Runs that have not ended, on all machines.", "status"));
  const openJobs = new Gauge(named("legwork_jobs_open", "Jobs that have not ended, on all machines.", "status"));
  const items = new Gauge(named("legwork_job_items", "The items of those jobs.", "status"));
  const backlog = new Gauge(named("legwork_webhook_backlog", "Webhooks that are still to be delivered."));
  const stored = new Gauge(named("legwork_stored_bytes", "Files, runs, jobs and the rest that is kept."));
  const isOwn = (row: { tenantId: string }): boolean => (tenantId ?? row.tenantId) === row.tenantId;

  function countRun(run: RunRow): void {
    runs.inc({ status: run.status, via: run.via ?? "", code: run.error?.code ?? "" });
    if (run.startedAt && run.endedAt) durations.observe((run.endedAt - run.startedAt) / 1000);
    calls.inc(run.modelCalls);
    tokens.inc({ direction: "input" }, run.inputTokens);
    tokens.inc({ direction: "output" }, run.outputTokens);
  }

  async function report(): Promise<string> {
    const open = (await store.runs.open()).filter(isOwn);
    for (const status of ["queued", "running", "waiting", "paused"]) {
      openRuns.set({ status }, open.filter((run) => run.status === status).length);
    }
    const jobs = (await createJobStore(store.db).open()).filter(isOwn);
    for (const status of ["queued", "running", "paused"]) {
      openJobs.set({ status }, jobs.filter((job) => job.status === status).length);
    }
    for (const status of itemStatusSchema.options)
      items.set(
        { status },
        jobs.reduce((sum, job) => sum + job[status], 0),
      );
    backlog.set(await createWebhookStore(store.db).count(tenantId));
    const tenants = (await store.tenants.all()).filter(({ id }) => isOwn({ tenantId: id }));
    stored.set(tenants.reduce((sum, tenant) => sum + tenant.storedBytes, 0));
    return registry.metrics();
  }

  return { registry, countRun, report };
}

export function createMetrics(context: Context, pool: BrowserPool, executor: Executor): Metrics {
  const ofAll = createWorkMetrics(context);
  const byTenant = new Map<string, typeof ofAll>();
  const named = namedIn(ofAll.registry);
  const requests = new Histogram({
    ...named("legwork_http_request_duration_seconds", "Time until the answer began.", "method", "route", "status"),
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
  });
  const browsers = new Gauge(named("legwork_pool_browsers", "Browsers of this machine.", "state"));
  const most = new Gauge(named("legwork_pool_max", "The most browsers that this machine runs."));
  const waiting = new Gauge(named("legwork_pool_waiting", "Sessions and runs that wait for a browser."));
  const memory = new Gauge(named("process_resident_memory_bytes", "The server's memory, without its browsers."));
  const free = new Gauge(named("legwork_disk_free_bytes", "Free space on the volume of DATA_DIR."));
  const size = new Gauge(named("legwork_disk_size_bytes", "The size of that volume."));

  function ofTenant(tenantId: string): typeof ofAll {
    const metrics = byTenant.get(tenantId) ?? createWorkMetrics(context, tenantId);
    byTenant.set(tenantId, metrics);
    return metrics;
  }

  executor.onEnd((run) => {
    ofAll.countRun(run);
    ofTenant(run.tenantId).countRun(run);
    return [];
  });

  return {
    countRequest: (labels, seconds) => requests.observe(labels, seconds),
    async report(principal) {
      if (!isOperator(principal)) return ofTenant(principal.tenantId).report();
      const stats = pool.stats();
      browsers.set({ state: "idle" }, stats.idle);
      browsers.set({ state: "in_use" }, stats.inUse);
      most.set(stats.max);
      waiting.set(stats.waiting);
      memory.set(process.memoryUsage.rss());
      const space = context.store.disk.space();
      free.set(space.free);
      size.set(space.total);
      return ofAll.report();
    },
  };
}

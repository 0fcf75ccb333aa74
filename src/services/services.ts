import type { Agent } from "../agent/host.ts";
import { within } from "../base/deadline.ts";
import type { BrowserPool } from "../browser/types.ts";
import type { Health } from "../contract/health.ts";
import type { Models } from "../models/types.ts";
import type { GuardedFetch } from "../net/fetch.ts";
import type { AddressPolicy } from "../net/types.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import { createRecordings, type Recordings } from "../recording/recordings.ts";
import { type Admission, createAdmission } from "../runs/admission.ts";
import type { Cluster } from "../runs/cluster/cluster.ts";
import type { Context } from "../runs/context.ts";
import { createDispatcher, type Dispatcher } from "../runs/dispatcher.ts";
import { createExecutor, type Executor } from "../runs/execution/executor.ts";
import { createFiles, type Files } from "../runs/files/files.ts";
import { createMetrics, type Metrics } from "../runs/metrics.ts";
import { createPairings, type Pairings } from "../runs/pairings/pairings.ts";
import type { RunQueue } from "../runs/queue.ts";
import { type Repeater, repeat } from "../runs/repeat.ts";
import { createRuns, type Runs } from "../runs/runs.ts";
import { createBrowserOpener, type OpenBrowser } from "../runs/sessions/browsers.ts";
import { createProfiles, type Profiles } from "../runs/sessions/profiles.ts";
import { createSessions, type Sessions } from "../runs/sessions/sessions.ts";
import { createShares } from "../runs/sessions/shares.ts";
import { type Access, createAccess } from "../runs/tenants/access.ts";
import type { Audit } from "../runs/tenants/audit.ts";
import { createAudit } from "../runs/tenants/audit.ts";
import { createOnce, IDEMPOTENCY_TTL_MS, type Once } from "../runs/tenants/idempotency.ts";
import { createQuotas, type Quotas } from "../runs/tenants/quotas.ts";
import { createTenants, type Tenants } from "../runs/tenants/tenants.ts";
import { pausedByRestore } from "../store/restored.ts";
import { type Background, createBackground } from "./background.ts";
import type { Operator } from "./operator.ts";
import { createOperator } from "./operator.ts";

const SWEEP_MS = 5000;
/** How long health waits, just after the start, to learn whether Chrome runs here. */
const FIRST_LAUNCH_MS = 800;

export interface Dependencies {
  pool: BrowserPool;
  policy: AddressPolicy;
  fetch: GuardedFetch;
  models: Models;
  agent: Agent;
  recipes: RecipeLibrary;
  queue: RunQueue;
  cluster?: Cluster;
  /** A command-line process beside a possible server: it does its own work, and no recovery or upkeep. */
  oneShot: boolean;
}

/** All that a door, such as the HTTP API, can ask for. */
export interface Services extends Pick<Background, "jobs" | "schedules"> {
  context: Context;
  cluster?: Pick<Cluster, "isConnected" | "homeOf">;
  access: Access;
  tenants: Tenants;
  audit: Audit;
  operator: Operator;
  quotas: Quotas;
  once: Once;
  files: Files;
  profiles: Profiles;
  pairings: Pairings;
  openBrowser: OpenBrowser;
  sessions: Sessions;
  admission: Admission;
  executor: Executor;
  dispatcher: Dispatcher;
  runs: Runs;
  recipes: RecipeLibrary;
  recordings: Recordings;
  metrics: Metrics;
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
  /** Aborts when nothing more will happen here, so that streams and waits end. */
  stopped: AbortSignal;
  health(): Promise<Health>;
  /** Picks up what the last start left, and begins to work. */
  start(): Promise<void>;
  /** Lets started runs end, within DRAIN_TIMEOUT_MS; queued ones stay for the next start. */
  stop(): Promise<void>;
}

export function createServices(context: Context, dependencies: Dependencies): Services {
  const { store, settings, machine, log } = context;
  const { pool, policy, agent, recipes, queue, cluster, oneShot } = dependencies;
  const access = createAccess(context);
  const audit = createAudit(context);
  const tenants = createTenants(context, access, audit);
  const quotas = createQuotas(context);
  const files = createFiles(context);
  const profiles = createProfiles(context);
  const shares = createShares(context);
  const openBrowser = createBrowserOpener(context, pool, profiles, shares);
  const sessions = createSessions(context, { openBrowser, access, quotas });
  const admission = createAdmission(context, { agent, policy, files, recipes });
  const executor = createExecutor(context, { agent, quotas });
  const dispatcher = createDispatcher(context, { admission, quotas, sessions, executor, queue, openBrowser, oneShot });
  const runs = createRuns(context, executor, audit);
  const background = createBackground(context, {
    ...dependencies,
    audit,
    shares,
    admission,
    quotas,
    sessions,
    tenants,
    executor,
    dispatcher,
    openBrowser,
  });
  const stopping = new AbortController();
  const stopped = new AbortController();
  let sweeper: Repeater | undefined;

  tenants.onRevoke(async (tenantId) => {
    await runs.stopAll(tenantId);
    await sessions.removeExpired();
  });

  async function sweep(): Promise<void> {
    await store.disk.sweepSpool();
    await store.disk.keepBallast();
    await sessions.removeExpired();
    if (cluster?.redis.status === "ready") await dispatcher.reconcile(cluster);
    await store.commit([store.idempotency.removeBefore(Date.now() - IDEMPOTENCY_TTL_MS)]);
  }

  return {
    context,
    cluster,
    access,
    tenants,
    audit,
    operator: createOperator(context, { ...background, tenants, audit, runs, sessions, dispatcher }),
    quotas,
    once: createOnce(context),
    files,
    profiles,
    pairings: createPairings(context, { sessions, access, audit }),
    openBrowser,
    sessions,
    admission,
    executor,
    dispatcher,
    runs,
    jobs: background.jobs,
    schedules: background.schedules,
    recipes,
    recordings: createRecordings(context, { agent, recipes, runs, dispatcher, jobs: background.jobs }),
    metrics: createMetrics(context, pool, executor),
    stopping: stopping.signal,
    stopped: stopped.signal,
    async health() {
      const [database] = await Promise.all([store.check(), within(FIRST_LAUNCH_MS, pool.tried, () => undefined)]);
      const stats = pool.stats();
      const queue = context.redis && context.redis.status !== "ready" ? "failing" : "ok";
      const hasNoBrowser = stats.launchError !== undefined && stats.idle === 0;
      const isDown = database === "failing" || hasNoBrowser || stopping.signal.aborted;
      const disk = store.disk.state();
      const isWhole = database === "ok" && disk === "ok" && queue === "ok" && !stats.launchError;
      const status = isDown ? "down" : isWhole ? "ok" : "degraded";
      const models = dependencies.models.providers.map((provider) => provider.name);
      return { status, database, queue, disk, pool: stats, models };
    },
    async start() {
      if (!oneShot) {
        await store.commit([store.profiles.releaseAll(machine)]);
        await background.start();
        const paused = (await pausedByRestore(store.db)).length;
        if (paused > 0)
          log.warn(`A restore has paused ${paused} runs, jobs and schedules. GET /api/v1/restore lists them.`);
        sweeper = repeat(sweep, SWEEP_MS, log);
      }
      dispatcher.start();
    },
    async stop() {
      stopping.abort();
      // Not awaited: a round may be waiting for Redis.
      void sweeper?.stop();
      await background.stop(Promise.all([queue.close(), executor.drain(settings.DRAIN_TIMEOUT_MS)]));
      await sessions.close();
      stopped.abort();
    },
  };
}

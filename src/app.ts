import { createAgent } from "./agent/agent.ts";
import { within } from "./base/deadline.ts";
import { messageOf } from "./base/errors.ts";
import { createLog } from "./base/log.ts";
import type { Settings } from "./base/settings.ts";
import { createBrowserPool } from "./browser/pool.ts";
import { withOtherSources } from "./browser/sources.ts";
import type { StartedApp, StartOptions } from "./cli/product.ts";
import { createApi } from "./http/api.ts";
import type { SocketData } from "./http/env.ts";
import { socketHandlers } from "./http/sockets.ts";
import { describeDestinations } from "./models/destinations.ts";
import { createEmbedder } from "./models/embedders/index.ts";
import { createModels } from "./models/router.ts";
import { createGuardedFetch } from "./net/fetch.ts";
import { configureOwnCalls, readNetwork } from "./net/network.ts";
import { createAddressPolicy } from "./net/policy.ts";
import { createRecipeLibrary } from "./recipes/library.ts";
import { lockMachine, machineName } from "./runs/cluster/machines.ts";
import { createLocalBus } from "./runs/events/bus.ts";
import { createLocalQueue } from "./runs/queue.ts";
import { createLimits } from "./runs/tenants/limits.ts";
import { startTraces } from "./runs/traces/start.ts";
import { createServices } from "./services/services.ts";
import { createMemoryStore } from "./store/memories.ts";
import { createRecipeStore } from "./store/recipes.ts";
import { openStore } from "./store/store.ts";
import { chooseSandbox } from "./workspace/choose.ts";

/** Each route has a lower limit of its own, and answers with a message. */
const MAX_BODY_BYTES = 4 * 1024 ** 3;
const LAST_ANSWERS_MS = 1000;

function listen({ HOST, PORT }: Settings, fetch: ReturnType<typeof createApi>["fetch"]): Bun.Server<SocketData> {
  try {
    const options = { maxRequestBodySize: MAX_BODY_BYTES, websocket: socketHandlers, development: false };
    return Bun.serve({ hostname: HOST, port: PORT, fetch, ...options });
  } catch (error) {
    throw new Error(`Cannot listen on HOST ${HOST}, PORT ${PORT}: ${messageOf(error)}`, { cause: error });
  }
}

/** Wires the parts together and serves them. What was set up is undone in reverse, also if the start fails. */
export async function startApp(settings: Settings, options: StartOptions = {}): Promise<StartedApp> {
  const { log = createLog(settings), oneShot = false, headed, attach, tab } = options;
  await using stack = new AsyncDisposableStack();
  const network = readNetwork(settings);
  configureOwnCalls(settings);

  const machine = machineName(settings, oneShot);
  if (!oneShot) stack.use(lockMachine(settings.DATA_DIR, machine));
  const store = stack.adopt(await openStore(settings), (opened) => opened.close());
  const sealedAnew = oneShot ? 0 : await store.finishRotation();
  if (sealedAnew > 0)
    log.info(`${sealedAnew} values are now under the new LEGWORK_SECRET. Remove LEGWORK_PREVIOUS_SECRET.`);
  const traces = stack.use(await startTraces(settings, log));
  const redisUrl = oneShot ? undefined : settings.REDIS_URL;
  // BullMQ is large, so one machine alone never loads it.
  const cluster = redisUrl
    ? await (await import("./runs/cluster/cluster.ts")).joinCluster(redisUrl, machine, log)
    : undefined;
  const { bus, queue } = stack.use(cluster) ?? { bus: createLocalBus(), queue: createLocalQueue() };

  const policy = createAddressPolicy({ allowPrivateHosts: settings.ALLOW_PRIVATE_HOSTS });
  const fetch = createGuardedFetch(policy, network);
  const models = createModels(settings, log);
  const embedder = stack.adopt(await createEmbedder(settings, log), (made) => made?.close());
  const recipes = createRecipeLibrary(createRecipeStore(store.db), store.vault);
  const sandbox = settings.WORKSPACE ? await chooseSandbox(settings.DATA_DIR, log) : undefined;
  const agent = createAgent({
    sandbox,
    models,
    fetch,
    log,
    settings,
    recipes,
    memories: createMemoryStore(store.db),
    embedder,
  });
  const launched = createBrowserPool({
    min: settings.POOL_MIN,
    max: settings.POOL_MAX,
    chromePath: settings.CHROME_PATH,
    dataDir: settings.DATA_DIR,
    sandbox: settings.CHROME_SANDBOX,
    memory: { browserMb: settings.BROWSER_MAX_MB, poolMb: settings.POOL_MAX_MB },
    policy,
    network,
    provesLaunch: !oneShot,
    log,
    headed,
  });
  const usual = attach === undefined ? undefined : ({ source: "attached", url: attach, tab } as const);
  const pool = withOtherSources(launched, { dataDir: settings.DATA_DIR, usual });
  stack.defer(() => pool.close());

  const context = {
    settings,
    log,
    store,
    bus,
    machine,
    redis: cluster?.redis,
    limits: createLimits(settings, store),
    traces,
  };
  const services = createServices(context, { pool, policy, fetch, models, agent, recipes, queue, cluster, oneShot });
  const api = createApi(services, options.sampleSite);
  // Requests wait for the recovery, which must not take their runs for leftovers.
  const ready = Promise.withResolvers<void>();
  const server = listen(settings, async (request, env) => ready.promise.then(() => api.fetch(request, env)));
  stack.defer(async () => {
    await services.stop();
    await within(LAST_ANSWERS_MS, server.stop(), () => void server.stop(true));
  });
  const newKey = await services.tenants.setUpOperator(!settings.LEGWORK_API_KEY);
  await services.start();
  ready.resolve();

  const origin = server.url.origin.replace("//0.0.0.0", "//127.0.0.1").replace("//[::]", "//[::1]");
  log.info(`Legwork is listening on ${server.url.origin}`);
  for (const line of describeDestinations(settings)) log.info(line);
  const started = stack.move();
  let closing: Promise<void> | undefined;
  return {
    origin,
    key: settings.LEGWORK_API_KEY ?? newKey,
    keyIsNew: newKey !== undefined,
    close: () => (closing ??= started.disposeAsync()),
  };
}

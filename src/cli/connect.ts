import { type Environment, readSettings } from "../base/settings.ts";
import { Legwork } from "../client/index.ts";
import type { Product } from "./product.ts";

export interface ConnectFlags {
  server?: string;
  headed?: boolean;
  attach?: string;
  tab?: string;
}

export interface Connection extends AsyncDisposable {
  legwork: Legwork;
}

/** The override that keeps a site in this very process away from the operator's proxy. */
export const directTo = (url: string): Environment => ({
  NO_PROXY: [...readSettings().NO_PROXY, new URL(url).host].join(),
});

function remote(url: string): Connection {
  const apiKey = readSettings().LEGWORK_API_KEY;
  if (!apiKey) throw new Error("--server needs that server's key: set LEGWORK_API_KEY.");
  return { legwork: new Legwork({ url, apiKey }), async [Symbol.asyncDispose]() {} };
}

/** A client of `--server`, or else of a server in this process that may also reach the private `hosts`. */
export async function connect(
  product: Product,
  { server, headed, attach, tab }: ConnectFlags,
  hosts: string[],
  overrides: Environment = {},
): Promise<Connection> {
  if (tab !== undefined && !attach) throw new Error("--tab names a tab of your own Chrome, so it needs --attach.");
  const user = readSettings();
  product.configureOwnCalls(user);
  if (server) return remote(server);
  const apiKey = crypto.randomUUID();
  const settings = readSettings({
    PORT: "0",
    HOST: "127.0.0.1",
    LEGWORK_API_KEY: apiKey,
    LOG_LEVEL: user.LOG_LEVEL === "debug" ? "debug" : "silent",
    ALLOW_PRIVATE_HOSTS: [...user.ALLOW_PRIVATE_HOSTS, ...hosts].join(),
    POOL_MIN: "0",
    DRAIN_TIMEOUT_MS: "0",
    REDIS_URL: undefined,
    SCHEDULE_INTERVAL_MS: undefined,
    ...overrides,
  });
  const app = await product.startApp(settings, { headed, attach, tab, oneShot: true });
  return { legwork: new Legwork({ url: app.origin, apiKey }), [Symbol.asyncDispose]: () => app.close() };
}

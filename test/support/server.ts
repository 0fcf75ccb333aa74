import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startApp } from "../../src/app.ts";
import { createLog } from "../../src/base/log.ts";
import { readSettings } from "../../src/base/settings.ts";

type Env = Record<string, string | undefined>;

export interface CallOptions {
  body?: unknown;
  /** The credential: the operator's key unless given, none if null. */
  as?: string | null;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** Polls until `look` returns something truthy, and returns that. */
export async function until<T>(look: () => T | Promise<T>, ms = 30_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + ms;
  for (;;) {
    const seen = await look();
    if (seen) return seen;
    if (Date.now() > deadline) throw new Error(`Still waiting after ${ms} ms for ${look}`);
    await Bun.sleep(25);
  }
}

/** It lies below the ports that the system hands out, so no connection takes it before its server has started. */
export function freePort(): number {
  try {
    const port = 11_000 + Math.floor(Math.random() * 21_000);
    using probe = Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } });
    return probe.port;
  } catch {
    return freePort();
  }
}

export async function* eventsOf(response: Response): AsyncGenerator<{ id?: number; event: string; data: any }> {
  let rest = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const blocks = (rest + text).split("\n\n");
    rest = blocks.pop()!;
    for (const block of blocks) {
      const field = (name: string) => block.match(new RegExp(`^${name}: (.*)$`, "m"))?.[1];
      const [id, event] = [field("id"), field("event")];
      if (event) yield { id: id ? Number(id) : undefined, event, data: JSON.parse(field("data")!) };
    }
  }
}

/** A path is under /api/v1 unless it starts with /api or is a whole URL. */
export function apiAt(origin: string, key: string) {
  function send(method: string, path: string, { body, as = key, headers, signal }: CallOptions = {}) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof FormData || body instanceof Blob;
    return fetch(new URL(/^(\/api|http)/.test(path) ? path : `/api/v1${path}`, origin), {
      method,
      signal,
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(as && { authorization: `Bearer ${as}` }),
        ...(!isRaw && { "content-type": "application/json" }),
        ...headers,
      },
    });
  }
  async function call(method: string, path: string, options?: CallOptions) {
    const response = await send(method, path, options);
    const body: any = await response.json().catch(() => null);
    return { status: response.status, headers: response.headers, body };
  }
  async function expectOk(method: string, path: string, options?: CallOptions) {
    const { status, body } = await call(method, path, options);
    if (status >= 300) throw new Error(`${method} ${path}: ${status} ${JSON.stringify(body)}`);
    return body;
  }
  return {
    origin,
    key,
    fetch: send,
    call,
    /** These throw unless the answer is 2xx, and return its body. */
    get: (path: string, options?: CallOptions) => expectOk("GET", path, options),
    post: (path: string, body: unknown = {}, options?: CallOptions) => expectOk("POST", path, { ...options, body }),
    /** Starts a run and returns it once it has ended. */
    run: (body: unknown, options?: CallOptions) => expectOk("POST", "/runs?wait=true", { ...options, body }),
    async *events(path: string, options?: CallOptions) {
      yield* eventsOf(await send("GET", path, options));
    },
  };
}

function environment(env: Env) {
  const scratch = mkdtempSync(join(tmpdir(), "legwork-test-"));
  const settings = {
    CHROME_PATH: process.env.CHROME_PATH,
    CHROME_SANDBOX: process.env.CHROME_SANDBOX,
    LEGWORK_API_KEY: `test-${crypto.randomUUID()}`,
    DATA_DIR: join(scratch, "data"),
    ALLOW_PRIVATE_HOSTS: "127.0.0.1,localhost",
    EMBEDDINGS: "off",
    POOL_MAX: "4",
    DRAIN_TIMEOUT_MS: "0",
    ...env,
  };
  return { scratch, settings, remove: () => rmSync(scratch, { recursive: true, force: true }) };
}

/** The product inside the test's process. Of the machine's own settings it sees only Chrome's. */
export async function startServer(env: Env = {}) {
  const { settings, remove } = environment({ PORT: "0", ...env });
  const parsed = readSettings(settings, {});
  let logged = "";
  const app = await startApp(parsed, { log: createLog(parsed, { write: (line) => (logged += line) }) });
  async function close() {
    await app.close();
    remove();
  }
  return {
    ...apiAt(app.origin, app.key ?? ""),
    dataDir: parsed.DATA_DIR,
    log: () => logged,
    close,
    [Symbol.asyncDispose]: close,
  };
}

/**
 * The product as a process of its own. To restart it, `kill` it and spawn another with its `settings`.
 * With `diskMb` its data is on a file system of that size, which only it sees (Linux only).
 */
export async function spawnServer(env: Env = {}, { diskMb }: { diskMb?: number } = {}) {
  const { scratch, settings, remove } = environment({ PORT: `${freePort()}`, ...env });
  const logPath = join(scratch, "log");
  const output = openSync(logPath, "a");
  const mount = `mkdir "$DATA_DIR" && mount -t tmpfs -o size=${diskMb}m tmpfs "$DATA_DIR" && exec "$@"`;
  const onOwnDisk = diskMb ? ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"] : [];
  const child = Bun.spawn(
    [...onOwnDisk, process.execPath, "--no-env-file", join(import.meta.dir, "../../src/main.ts"), "serve"],
    {
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...settings },
      stdout: output,
      stderr: output,
    },
  );
  const api = apiAt(`http://127.0.0.1:${(settings as Env).PORT}`, settings.LEGWORK_API_KEY ?? "");
  const log = () => readFileSync(logPath, "utf8");
  async function kill(signal: NodeJS.Signals) {
    child.kill(signal);
    return child.exited;
  }
  async function close() {
    await kill("SIGTERM");
    remove();
  }
  await until(() => child.exitCode !== null || api.call("GET", "/health").catch(() => false), 60_000);
  if (child.exitCode !== null) {
    const lastWords = log();
    remove();
    throw new Error(`The server did not start: ${lastWords}`);
  }
  return {
    ...api,
    settings,
    pid: child.pid,
    dataDir: settings.DATA_DIR,
    log,
    kill,
    close,
    [Symbol.asyncDispose]: close,
  };
}

import { afterAll } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pino from "pino";
import { Redactor } from "../../src/base/redactor.ts";
import { createBrowserPool, type PoolOptions } from "../../src/browser/pool.ts";
import type { ActOptions, Driver, FileBox, SessionBrowser } from "../../src/browser/types.ts";
import { actionSchema } from "../../src/contract/actions.ts";
import { createAddressPolicy } from "../../src/net/policy.ts";

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "legwork-test-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function testPool(options: Partial<PoolOptions> = {}) {
  return createBrowserPool({
    min: 0,
    max: 4,
    dataDir: scratchFolder(),
    sandbox: true,
    chromePath: process.env.CHROME_PATH,
    policy: createAddressPolicy({ allowPrivateHosts: ["127.0.0.1", "localhost"] }),
    log: pino({ level: "silent" }),
    ...options,
  });
}

/** A driver with a folder of files, and short ways to use them. */
export function handsOn(driver: Driver) {
  const folder = scratchFolder();
  const files: FileBox = {
    async save(name, content) {
      await Bun.write(join(folder, name), content);
      return { name, size: content.size, type: content.type, url: join(folder, name) };
    },
    pathOf: async (name) => ((await Bun.file(join(folder, name)).exists()) ? join(folder, name) : undefined),
  };
  const act = (action: unknown, options: Partial<ActOptions> = {}) =>
    driver.act(actionSchema.parse(action), { files, ...options });
  return {
    driver,
    files,
    act,
    /** Does each action, and throws if one fails. Gives the last result. */
    async must(...actions: unknown[]) {
      let last: any;
      for (const action of actions) {
        last = (await act(action)).result;
        if (!last.ok) throw new Error(`${JSON.stringify(action)}: ${last.error.code}: ${last.error.message}`);
      }
      return last;
    },
    /** The error of an action that should fail. */
    fails: async (action: unknown, options?: Partial<ActOptions>) => ((await act(action, options)).result as any).error,
    see: async (view: "page" | "changes" | "full" = "page") => (await driver.snapshot({ view })).text,
  };
}

/** One Chrome for a test file. Each call of the returned function gives fresh tabs with cookies of their own. */
export function sharedChrome(options: Partial<PoolOptions> = {}, redactor = new Redactor()) {
  const pool = testPool(options);
  let browser: Promise<SessionBrowser> | undefined;
  afterAll(() => pool.close());
  return async () => {
    browser ??= pool.acquire({ redactor });
    const lane = await (await browser).openLane({ cookies: [], localStorage: {} });
    return { ...handsOn(lane), [Symbol.asyncDispose]: () => lane[Symbol.asyncDispose]() };
  };
}

/** Serves pages on loopback, and records each request as "METHOD /path". */
export function servePages(pages: Record<string, string | ((request: Request) => Response | Promise<Response>)>) {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch(request) {
      const { pathname } = new URL(request.url);
      if (pathname !== "/favicon.ico") requests.push(`${request.method} ${pathname}`);
      const page = pages[pathname];
      if (typeof page === "function") return page(request);
      const body = `<!doctype html>${page?.replaceAll("{{other}}", `http://localhost:${server.port}`) ?? "Not found"}`;
      return new Response(body, { status: page ? 200 : 404, headers: { "content-type": "text/html; charset=utf-8" } });
    },
  });
  const url = `http://127.0.0.1:${server.port}`;
  return {
    url,
    requests,
    goto: (path = "/") => ({ type: "goto", url: url + path }),
    [Symbol.dispose]: () => void server.stop(true),
  };
}

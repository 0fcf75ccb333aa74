import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { forever, startSite } from "../server/site.ts";
import { programs } from "../support/programs.ts";
import { startRedis } from "../support/redis.ts";
import { apiAt, spawnServer, until } from "../support/server.ts";
import { startReplayProxy, startS3 } from "./stand-ins.ts";

async function startTwoMachines(stack: AsyncDisposableStack) {
  const folder = stack.adopt(mkdtempSync(join(tmpdir(), "legwork-cluster-")), (made) =>
    rmSync(made, { recursive: true }),
  );
  const s3 = stack.use(await startS3(join(folder, "s3")));
  const redis = stack.use(await startRedis());
  const shared = {
    ...s3.env,
    REDIS_URL: redis.url,
    DATABASE_URL: `file:${folder}/shared.db`,
    LEGWORK_SECRET: "shared",
    LEGWORK_API_KEY: "shared-key",
    POOL_MAX: "1",
    CDP: "on",
  };
  const spawn = async (FLY_MACHINE_ID: string) => stack.use(await spawnServer({ ...shared, FLY_MACHINE_ID }));
  const [a, b] = await Promise.all([spawn("a"), spawn("b")]);
  const proxy = stack.use(startReplayProxy({ a: a.origin, b: b.origin }, "b"));
  return { a, b, viaB: apiAt(proxy.origin, b.key), s3, redis, site: stack.use(startSite()) };
}

describe.skipIf(!programs.redis || !programs.seaweedfs)("two machines", () => {
  const stack = new AsyncDisposableStack();
  let world: Awaited<ReturnType<typeof startTwoMachines>>;
  beforeAll(async () => {
    world = await startTwoMachines(stack);
  }, 120_000);
  afterAll(() => stack.disposeAsync(), 60_000);

  test("runs posted to one spread over both, and their events reach a client of either", async () => {
    const { a, b, site } = world;
    const gates = [site.gate(), site.gate()];
    const runs = await Promise.all(
      gates.map((gate) => a.post("/runs", { actions: [gate.action], screenshots: "off" })),
    );
    await until(() => gates.every((gate) => gate.isReached()));
    const streams = [a, b].flatMap((machine) =>
      runs.map((run) => Array.fromAsync(machine.events(run.eventsUrl, { as: null }))),
    );
    for (const gate of gates) gate.open();
    for (const events of await Promise.all(streams)) {
      expect(events.map((event) => event.id)).toEqual(events.map((_, index) => index + 1));
      expect(events.at(-1)!.data.status).toBe("succeeded");
    }
  });

  test("a script that comes to the wrong machine's CDP door is sent on to the right one", async () => {
    const { a, b } = world;
    const { id, cdpUrl } = await a.post("/sessions", { cdp: true });
    const { pathname, search } = new URL(cdpUrl);
    const upgrade = { as: null, headers: { upgrade: "websocket", connection: "upgrade" } };
    expect((await b.call("GET", pathname + search, upgrade)).headers.get("fly-replay")).toStartWith("instance=a;");
    // A replayed request keeps the public host's name.
    const headers = { host: "legwork.example.com", "fly-replay-src": "instance=b" };
    const script = new WebSocket(cdpUrl, { headers } as any);
    script.onopen = () => script.send(JSON.stringify({ id: 1, method: "Browser.getVersion" }));
    const { data } = await new Promise<any>((resolve) =>
      Object.assign(script, { onmessage: resolve, onclose: resolve }),
    );
    expect(JSON.parse(data).result.product).toContain("Chrome");
    await a.call("DELETE", `/sessions/${id}`);
  });

  test("a session is reached by fly-replay; its runs are answered and stopped, and its files read, from anywhere", async () => {
    const { a, b, viaB, s3, site } = world;
    await s3.ready();
    const { id: sessionId, token } = await a.post("/sessions");
    const direct = await b.call("GET", `/sessions/${sessionId}/snapshot`, { as: token });
    expect(direct.headers.get("fly-replay")).toStartWith("instance=a;");

    expect((await b.call("PUT", `/sessions/${sessionId}/files/note.txt`, { body: "from b" })).status).toBe(200);
    const actions = [
      { type: "download", url: `${site.url}/report` },
      site.goto("/upload"),
      { type: "upload", target: { name: "Document" }, files: ["note.txt"] },
      { type: "click", target: { name: "Send" } },
      forever,
    ];
    const { id } = await viaB.post("/runs", { actions, approve: "submits", screenshots: "off" }, { as: token });
    for await (const { event, data } of b.events(`/runs/${id}/events`)) {
      if (event === "run.waiting") await b.post(`/runs/${id}/answer`, { id: data.id, approve: true });
      if (event === "step.started" && data.action.type === "wait") break;
    }
    const run = await b.post(`/runs/${id}/stop`);
    expect([run.status, site.received]).toEqual(["stopped", ["note.txt: from b"]]);
    expect(await s3.count()).toBe(2);
    await viaB.call("DELETE", `/sessions/${sessionId}`);
    expect(await (await b.fetch("GET", run.files[0].url)).text()).toBe("a,b\n1,2\n");
    expect(await s3.count()).toBe(1);
  });

  test.each(["legacy", { pin: "2026-07-28" }] as const)(
    "an MCP client (%j) keeps its browser on either",
    async (mode) => {
      const { a, viaB, site } = world;
      let origin = a.origin;
      const transport = new StreamableHTTPClientTransport(new URL("/mcp", origin), {
        requestInit: { headers: { authorization: `Bearer ${a.key}` } },
        fetch: (_, init) => fetch(`${origin}/mcp`, init),
      });
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
      await client.connect(transport);
      await client.callTool({ name: "act", arguments: { actions: [site.goto("/upload")] } });
      origin = viaB.origin;
      expect(JSON.stringify(await client.callTool({ name: "look" }))).toContain("Document");
      await client.close();
      for (const { id } of (await a.get("/sessions")).data) await a.call("DELETE", `/sessions/${id}`);
    },
  );

  test("when a machine dies and Redis forgets its queue, no run is lost or done twice", async () => {
    const { a, b, viaB, site } = world;
    const sessionId = (await a.post("/sessions", { idleTimeoutMs: 100 })).id;
    const names = ["one", "two"];
    const started = await Promise.all(
      names.map((name) => b.post("/runs", { actions: [...site.submit(name), forever] })),
    );
    await until(() => names.every((name) => site.received.includes(name)));
    const queued = await a.post("/runs", { actions: site.submit("queued") });
    const [onA, onB] = a.log().includes(started[0].id) ? started : started.toReversed();
    await a.kill("SIGKILL");
    await world.redis.close();
    stack.use(await startRedis(world.redis.port));

    await b.post(`/runs/${onB.id}/stop`);
    expect((await b.get(`/runs/${queued.id}?wait=true`)).status).toBe("succeeded");
    expect(await b.get(`/runs/${onA.id}?wait=true`)).toMatchObject({ committed: true, error: { code: "interrupted" } });
    expect(site.received.slice(1).sort()).toEqual(["one", "queued", "two"]);
    expect((await viaB.call("GET", `/sessions/${sessionId}`)).body.error.code).toBe("unavailable");
  }, 120_000);
});

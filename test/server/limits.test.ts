import { afterAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { servePages } from "../support/browser.ts";
import { COSTLY_PAGES, doublingSchema, stalledReader, times, wideSchema } from "../support/costly.ts";
import { spawnServer, startServer, until } from "../support/server.ts";

const told: string[] = [];
const site = servePages({
  ...COSTLY_PAGES,
  "/as": `${"a".repeat(200_000)}!`,
  "/echo": `<label>Key <textarea oninput="out.textContent = encodeURIComponent(this.value)"></textarea></label><p id=out>`,
  "/hang": () => new Promise<Response>(() => {}),
  "/told": (request) => new Response(`${told.push(request.url)}`),
});
const server = await startServer({ POOL_MAX: "3", POOL_WAIT_MS: "50", BROWSER_MAX_MB: "450", TENANT_MAX_STREAMS: "6" });
afterAll(async () => {
  site[Symbol.dispose]();
  await server.close();
});

const newTenant = async (limits = {}) => {
  const { id, key } = await server.post("/keys", { name: "tenant", limits });
  return { id, as: key };
};
const [hog, neighbour] = [await newTenant(), await newTenant()];
const session = await server.post("/sessions", { profile: "office" }, hog);
const idle = { actions: [{ type: "wait", ms: 0 }], screenshots: "off" };
const inSession = (body: object) => server.run({ ...idle, sessionId: session.id, ...body }, hog);
const refusalOf = async (path: string, body: unknown) => (await server.call("POST", path, { ...hog, body })).body.error;
const isLinux = process.platform === "linux";

test("a schema that multiplies is refused, and a large or recursive one works", async () => {
  for (const schema of [
    doublingSchema(40),
    { items: { $ref: "#/items" } },
    { description: "x".repeat(500_001) },
    { pattern: "(" },
  ]) {
    expect(await refusalOf("/runs", { ...idle, schema })).toMatchObject({
      code: "invalid_request",
      details: { field: "schema" },
    });
  }
  for (const schema of [wideSchema(300), { properties: { parts: { items: { $ref: "#" } } } }]) {
    expect((await inSession({ schema })).status).toBe("succeeded");
  }
});

test("a pattern that backtracks fails its own run, while another tenant's lookaheads are applied", async () => {
  const actions = [site.goto("/as"), { type: "read" }];
  const slow = inSession({ actions, schema: { pattern: "a*a*a*a*a*b" } });
  const other = await server.run({ actions, schema: { pattern: "^(?!a)" } }, neighbour);
  expect(other.error.message).toContain("must match pattern");
  expect((await slow).error).toMatchObject({ code: "limit_exceeded", details: { limit: "schema" } });
});

test("a large wrong body is refused at its first fault, and vars cannot multiply", async () => {
  expect(
    (await refusalOf("/jobs", { ...idle, items: times(50_000, () => ({ a: null })) })).details.issues,
  ).toHaveLength(1);
  const wide = Object.fromEntries(times(10_001, (at) => [at, 0]));
  expect((await refusalOf("/runs", { ...idle, vars: wide })).message).toContain("10,000 keys");
  const actions = [{ type: "fill", target: { name: "A" }, value: "{{a}}".repeat(1000) }];
  expect((await refusalOf("/runs", { actions, vars: { a: "x".repeat(30_000) } })).message).toContain("20,000,000");
});

test("runs that wait for a profile or for their tenant's share hold up nobody else", async () => {
  const start = (body: object) => server.post("/runs", { ...idle, ...body }, hog);
  const waiting = await Promise.all(times(4, () => start({ session: { profile: "office" } })));
  const endless = await Promise.all(times(4, () => start({ actions: [{ type: "wait", ms: 600_000 }] })));
  await until(async () => (await server.get("/runs?status=running", hog)).data.length === 1);
  expect((await server.run(idle, neighbour)).status).toBe("succeeded");
  expect((await server.get("/runs?status=queued", hog)).data).toHaveLength(7);
  expect((await refusalOf("/sessions", {})).message).toContain("share of 2 of the 3 browsers");
  expect(await server.post(`/keys/${hog.id}/stop`)).toEqual({
    runs: waiting.length + endless.length,
    jobs: 0,
    schedules: 0,
  });
  await until(async () => (await server.get("/health")).pool.inUse === 1);
});

test("a run reads only so much, its lists come in pages, and a stalled reader misses nothing", async () => {
  const reading = (reads: number) =>
    inSession({ actions: [site.goto("/long"), ...times(reads, () => ({ type: "read" }))] });
  const [tooMuch, large] = [await reading(50), await reading(3)];
  expect(tooMuch.error).toMatchObject({ code: "limit_exceeded", details: { limit: "text" } });
  const first = await server.get("/runs", hog);
  expect(first.data.map((run) => run.id)).toEqual([large.id]);
  expect((await server.get(`/runs?cursor=${first.nextCursor}`, hog)).data[0].id).toBe(tooMuch.id);

  const path = `/runs/${tooMuch.id}/events`;
  {
    using stack = new DisposableStack();
    const [reader] = times(6, () => stack.use(stalledReader(server.origin, path, hog.as)));
    await until(async () => (await server.fetch("HEAD", path, hog)).status === 429);
    expect((await reader!.finish()).toString().match(/event: step.finished/g)).toHaveLength(12);
  }
  const events = await Array.fromAsync(server.events(`/runs/${large.id}/events`, hog));
  expect(events.map((event) => event.id)).toEqual(events.map((_, index) => index + 1));
  expect(events.at(-1)!.data.result).toEqual(large.result);
});

test("long secrets, and many in one session, are typed and hidden", async () => {
  for (const length of [10_000, ...times(8, () => 1000)]) {
    const value = crypto.getRandomValues(new Uint8Array(length * 0.75)).toBase64();
    const actions = [site.goto("/echo"), { type: "fill", target: { name: "Key" }, value: "{{key}}" }, { type: "read" }];
    const { result } = await inSession({ actions, secrets: { key: { value, domains: ["127.0.0.1"] } } });
    expect([result.includes("{{key}}"), result.length < 100]).toEqual([true, true]);
  }
});

test("a receiver that hangs holds up only its own tenant's webhooks", async () => {
  for (let sent = 0; sent < 34; sent++) await inSession({ webhook: `${site.url}/hang` });
  await server.run({ ...idle, webhook: `${site.url}/told` }, neighbour);
  await until(() => told.length === 1, 5000);
  expect(site.requests.filter((request) => request === "POST /hang")).toHaveLength(16);
});

test("items that share no keys give a narrow CSV with every value", async () => {
  const job = await server.post(
    "/jobs",
    { ...idle, items: times(2000, (at) => ({ [`k${at}`]: at })), sessionId: session.id },
    hog,
  );
  await server.post(`/jobs/${job.id}/stop`, {}, hog);
  const lines = (await (await server.fetch("GET", `/jobs/${job.id}/results?format=csv`, hog)).text())
    .trim()
    .split("\r\n");
  expect(lines[0]).toContain(",k99,otherVars,status,");
  expect(lines.at(-1)).toContain('"{""k1999"":1999}"');
});

test.if(isLinux)("a page that eats memory loses its browser, and the session goes on", async () => {
  const { error } = await inSession({ actions: [site.goto("/hungry"), { type: "wait", ms: 30_000 }] });
  expect(error).toMatchObject({
    code: "browser_crashed",
    reason: "out_of_memory",
    message: expect.stringContaining("BROWSER_MAX_MB"),
  });
  expect((await inSession({ actions: [site.goto("/echo")] })).status).toBe("succeeded");
});

test("a tenant stores only so much, also by uploads at once, and deleting makes room", async () => {
  const small = await newTenant({ storageMb: 1 });
  const form = new FormData();
  form.set("file", new Blob([new Uint8Array(400_000)]), "résumé.pdf");
  const answers = await Promise.all(times(4, () => server.call("POST", "/files", { ...small, body: form })));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 413, 413]);
  expect(answers.find(({ status }) => status === 413)!.body.error.reason).toBe("storage_limit");
  const [kept] = (await server.get("/files", small)).data;
  expect(kept).toMatchObject({ name: "résumé.pdf", size: 400_000, type: "application/pdf" });
  await server.call("DELETE", `/files/${kept.id}`, small);
  expect((await server.get(`/keys/${small.id}`)).storedBytes).toBe(400_000);
  expect((await server.call("POST", "/files", { ...small, body: form })).status).toBe(201);
  const headers = { "content-type": "multipart/form-data; boundary=b" };
  const body = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nnever closed';
  expect((await server.call("POST", "/files", { ...small, headers, body })).status).toBe(400);
  expect(readdirSync(`${server.dataDir}/arriving`)).toEqual([]);
});

const canMount = isLinux && Bun.spawnSync(["sh", "-c", "unshare --map-root-user --mount true"]).success;

test.if(canMount)("uploads leave a reserve, and a disk that is full shows in health and can be emptied", async () => {
  await using own = await spawnServer({ POOL_MIN: "0" }, { diskMb: 48 });
  const upload = () => own.call("POST", "/files?name=a", { body: new Blob([new Uint8Array(4 << 20)]) });
  const run = await own.run(idle);
  while ((await upload()).status === 201);
  expect((await upload()).body.error.code).toBe("storage_failed");
  expect(await own.get("/health")).toMatchObject({ status: "degraded", disk: "low" });

  // Another program takes the rest, each time.
  const fill = (name: string) =>
    Bun.write(`/proc/${own.pid}/root${own.dataDir}/${name}`, new Uint8Array(48 << 20)).catch(() => {});
  await fill("first");
  expect(await own.get("/health")).toMatchObject({ status: "degraded", disk: "full" });
  expect((await own.call("DELETE", `/runs/${run.id}`)).status).toBe(200);
  await fill("second");
  for (const { id } of (await own.get("/files")).data)
    expect((await own.call("DELETE", `/files/${id}`)).status).toBe(200);
  expect(await own.get("/health")).toMatchObject({ status: "ok", disk: "ok" });
});

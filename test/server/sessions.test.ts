import { afterAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { startServer, until } from "../support/server.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const server = await startServer({ POOL_MAX: "2", POOL_WAIT_MS: "200" });
afterAll(async () => {
  await server.close();
  site[Symbol.dispose]();
});

async function open(setup = {}) {
  const session = await server.post("/sessions", setup);
  const path = `/sessions/${session.id}`;
  const act = (actions: object[], more = {}) =>
    server.post(`${path}/actions`, { actions, ...more }, { as: session.token });
  const whoami = async () => (await act(site.whoami)).results[1].text.trim();
  return { ...session, path, act, whoami, [Symbol.asyncDispose]: async () => void (await server.call("DELETE", path)) };
}

test("actions stop at the first failure; the snapshot and screenshot show the page", async () => {
  await using session = await open({ viewport: { width: 640, height: 480 } });
  const missing = { type: "click", target: { name: "Nowhere" }, timeoutMs: 0 };
  const { results, snapshot } = await session.act([site.goto("/form"), missing, site.goto("/whoami")], {
    snapshot: "page",
  });
  expect(results.map((result) => result.error?.code ?? "ok")).toEqual(["ok", "target_not_found"]);
  expect(snapshot.text).toContain('textbox "Name"');
  expect(await server.get(`${session.path}/snapshot?full=true`)).toEqual(snapshot);
  const png = Buffer.from(await (await server.fetch("GET", `${session.path}/screenshot`)).arrayBuffer());
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([640, 480]);
});

test("files go in and out, and a run's outlive its session", async () => {
  await using session = await open();
  const send = (name: string) => [
    site.goto("/upload"),
    { type: "upload", target: { name: "Document" }, files: [name] },
    { type: "click", target: { name: "Send" } },
  ];
  for (const body of ["old", "new"]) await server.call("PUT", `${session.path}/files/résumé.txt`, { body });
  await session.act(send("résumé.txt"));
  const form = new FormData();
  form.set("file", new File(["uploaded"], "note.txt"));
  const upload = await server.post("/files", form);
  const download = { type: "download", url: `${site.url}/report` };
  const actions = [...send("note.txt"), download, download];
  const run = await server.run({ sessionId: session.id, files: [upload.id], actions, screenshots: "off" });
  expect(site.received).toEqual(["résumé.txt: new", "note.txt: uploaded"]);
  expect(new Set(run.files.map((file) => file.name)).size).toBe(2);
  expect((await server.call("PUT", `${session.path}/files/..%2Fescape`, { body: "x" })).status).toBe(400);

  await server.call("DELETE", session.path);
  await server.call("DELETE", `/files/${upload.id}`);
  const response = await server.fetch("GET", run.files[0].url, { as: null });
  expect(response.headers.get("content-disposition")).toStartWith("attachment");
  expect([response.headers.get("content-type"), await response.text()]).toEqual(["text/csv", "a,b\n1,2\n"]);
  expect(readdirSync(`${server.dataDir}/files`)).toHaveLength(2);
});

test("deleting a session ends its runs and its token", async () => {
  const session = await open();
  const runs = [await server.post("/runs", { actions: [forever] }, { as: session.token })];
  runs.push(await server.post("/runs", { actions: [forever] }, { as: session.token }));
  await until(async () => (await server.get(`/runs/${runs[0].id}`)).startedAt);
  expect((await server.call("DELETE", session.path, { as: session.token })).status).toBe(200);
  for (const { id } of runs) expect((await server.get(`/runs/${id}`)).status).toBe("stopped");
  expect((await server.call("GET", session.path, { as: session.token })).status).toBe(401);
  expect((await server.call("GET", session.path)).status).toBe(404);
  expect((await server.get("/health")).pool.inUse).toBe(0);
});

test("an idle session gives up its browser, and comes back signed in on the same page", async () => {
  await using session = await open({ idleTimeoutMs: 100 });
  await session.act([site.goto("/login?as=ana"), site.goto("/whoami")]);
  await until(async () => (await server.get("/health")).pool.inUse === 0);
  expect((await server.get(session.path)).status).toBe("idle");
  expect((await server.get(`${session.path}/snapshot`)).text).toContain("You are ana");
});

test("a profile keeps a login, for one writer at a time and one tenant", async () => {
  await server.run({ session: { profile: "shop" }, actions: [site.goto("/login?as=profile-owner")] });
  const session = await open({ profile: "shop" });
  expect(await session.whoami()).toBe("You are profile-owner");
  expect((await server.call("POST", "/sessions", { body: { profile: "shop" } })).status).toBe(409);
  expect((await server.call("DELETE", "/profiles/shop")).status).toBe(409);
  const waiting = await server.post("/runs", { session: { profile: "shop" }, actions: site.whoami });
  await session.act([site.goto("/login?as=next-owner")]);
  await server.call("DELETE", session.path);
  expect((await server.get(`/runs/${waiting.id}?wait=true`)).result).toContain("next-owner");
  expect((await Bun.file(`${server.dataDir}/legwork.db-wal`).text()).includes("httpOnly")).toBe(false);

  const { key } = await server.post("/keys", { name: "other" });
  expect((await server.run({ session: { profile: "shop" }, actions: site.whoami }, { as: key })).result).toContain(
    "nobody",
  );
  expect((await server.get("/profiles")).data).toMatchObject([{ name: "shop", inUse: false }]);
  await server.call("DELETE", "/profiles/shop");
  expect((await server.get("/profiles")).data).toEqual([]);
});

test("a full pool refuses a session with Retry-After, and keeps a run queued until there is room", async () => {
  await using _first = await open();
  const second = await open();
  const refused = await server.call("POST", "/sessions");
  expect([refused.status, refused.body.error.code, refused.headers.get("retry-after")]).toEqual([429, "too_busy", "2"]);
  const [stopped, kept] = [
    await server.post("/runs", { actions: [forever] }),
    await server.post("/runs", { actions: site.whoami }),
  ];
  expect((await server.get(`/runs/${kept.id}?wait=true&timeoutMs=400`)).status).toBe("queued");
  expect((await server.post(`/runs/${stopped.id}/stop`)).status).toBe("stopped");
  await server.call("DELETE", second.path);
  expect((await server.get(`/runs/${kept.id}?wait=true`)).status).toBe("succeeded");
});

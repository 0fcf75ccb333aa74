import { afterAll, expect, test } from "bun:test";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { freePort, startServer, until } from "../support/server.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const deadSite = `127.0.0.1:${freePort()}`;
const server = await startServer({ MAX_UPLOAD_MB: "1", ALLOW_PRIVATE_HOSTS: `${new URL(site.url).host},${deadSite}` });
afterAll(async () => {
  await server.close();
  site[Symbol.dispose]();
});

const nested = (depth: number) => `${'{"not":'.repeat(depth)}{}${"}".repeat(depth)}`;

test.each([
  ["malformed JSON", "/runs", '{"task": ', "not valid JSON"],
  ["bytes that are not UTF-8", "/runs", new Blob([new Uint8Array([0x22, 0xe9, 0x22])]), "UTF-8"],
  ["a list for a body", "/runs", "[]", "body"],
  ["no work", "/runs", {}, "task"],
  ["two kinds of work", "/runs", { task: "Go back", actions: [forever] }, "actions"],
  ["an unknown field", "/runs", { task: "Go back", taks: 1 }, "taks"],
  ["an unknown field of an action", "/runs", { actions: [{ type: "back", x: 1 }] }, "actions[0].x"],
  ["a missing var", "/runs", { task: 'Fill "Name" with {{who}}' }, "who"],
  ["a bad URL", "/runs", { task: "Go back", url: "http://" }, "url"],
  ["a schema nested without end", "/runs", `{"task":"Go back","schema":${nested(50_000)}}`, "schema"],
  ["a session beside a sessionId", "/runs", { task: "Go back", sessionId: "ses_1", session: {} }, "session"],
  ["a bad wait", "/runs?wait=soon", { task: "Go back" }, "wait"],
  ["a bad time zone", "/sessions", { timezone: "Mars/Olympus" }, "timezone"],
  ["a URL for a domain", "/sessions", { allowedDomains: ["https://example.com/"] }, "allowedDomains[0]"],
  ["a file with no name", "/files", "bytes", "name"],
])("%s is a 400 that names the cause", async (_, path, body, named) => {
  const answer = await server.call("POST", path, { body });
  expect([answer.status, answer.body.error.code]).toEqual([400, "invalid_request"]);
  expect(answer.body.error.message).toContain(named);
  expect(answer.body.error.requestId).toBe(answer.headers.get("x-request-id"));
  expect(server.log()).toContain(answer.body.error.requestId);
});

test("a private webhook or proxy is refused before anything is stored", async () => {
  const refused = `http://localhost:${new URL(site.url).port}/`;
  for (const [path, body] of [
    ["/runs", { task: "Go back", webhook: refused }],
    ["/sessions", { proxy: refused }],
  ] as const) {
    const { error } = (await server.call("POST", path, { body })).body;
    expect(error).toMatchObject({ code: "blocked_url", message: expect.stringContaining("ALLOW_PRIVATE_HOSTS") });
  }
  expect((await server.get("/runs")).data).toEqual([]);
});

test("too large a body is a 413, with or without a declared length", async () => {
  expect((await server.call("POST", "/runs", { body: { task: "x".repeat(11 << 20) } })).status).toBe(413);
  const body = new Blob([new Uint8Array(2 << 20)]).stream().pipeThrough(new TransformStream());
  const headers = { authorization: `Bearer ${server.key}` };
  expect((await fetch(`${server.origin}/api/v1/files?name=big`, { method: "POST", headers, body })).status).toBe(413);
});

test("an unknown route, an unknown id and the workspace each have their error", async () => {
  expect((await server.call("GET", "/nothing")).body.error.code).toBe("not_found");
  expect((await server.call("GET", "/runs/run_%00%ff")).status).toBe(404);
  expect((await server.call("POST", "/runs", { body: { task: "Go back", workspace: true } })).status).toBe(403);
});

test("a dead site and a task that needs a model fail their runs, and text comes back as it was sent", async () => {
  const task = "Find the cheapest \u0000 thing \ud800 for 安娜";
  const [dead, unaided] = await Promise.all([
    server.run({ task: "Read the page", url: `http://${deadSite}` }),
    server.run({ task }),
  ]);
  expect(dead.error.code).toBe("navigation_failed");
  expect(unaided).toMatchObject({ task, error: { code: "model_required" } });
  expect((await server.get("/health")).status).toBe("ok");
  expect(await (await server.fetch("GET", `${server.origin}/metrics`)).text()).toMatch(
    /legwork_runs_total\{.*model_required"\} 1/,
  );
});

test("a tenant is held to its rate, sessions, queue and tokens; the operator to its queue alone", async () => {
  await using model = startScriptedModel({ decision: [decide({ type: "wait", ms: 1 })] });
  const limits = {
    TENANT_REQUESTS_PER_MINUTE: "15",
    TENANT_MAX_SESSIONS: "1",
    MAX_QUEUED_RUNS: "2",
    TENANT_TOKENS_PER_DAY: "10",
  };
  await using limited = await startServer({ ...limits, ...model.env });
  const as = (await limited.post("/keys", { name: "tenant" })).key;
  async function refusal(path: string, body: object) {
    const answer = await limited.call("POST", path, { as, body });
    expect([answer.status, Number(answer.headers.get("retry-after")) > 0]).toEqual([429, true]);
    return answer.body.error.message;
  }

  const sessionId = (await limited.post("/sessions", {}, { as })).id;
  expect(await refusal("/sessions", {})).toContain("1 sessions");

  const gate = site.gate();
  const tasks = [{ actions: [gate.action] }, { task: "Think hard" }, { task: "Think harder" }];
  const runs = [await limited.post("/runs", { sessionId, ...tasks[0] }, { as })];
  await until(gate.isReached);
  for (const task of tasks.slice(1)) runs.push(await limited.post("/runs", { sessionId, ...task }, { as }));
  expect(await refusal("/runs", { sessionId, actions: [forever] })).toContain("2 runs queued");

  gate.open();
  const last = await limited.get(`/runs/${runs[2].id}?wait=true`, { as });
  expect(last).toMatchObject({ error: { code: "limit_exceeded" }, usage: { modelCalls: 0 } });
  expect(model.calls).toHaveLength(1);
  expect(await refusal("/runs", { task: "Think again" })).toContain("10 model tokens");

  const statuses = (key: string) =>
    Promise.all(Array.from({ length: 20 }, async () => (await limited.call("GET", "/runs", { as: key })).status));
  expect(await statuses(as)).toContain(429);
  expect(await statuses(limited.key)).not.toContain(429);
});

import { Database } from "bun:sqlite";
import { afterAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { Legwork } from "../../src/client/index.ts";
import { RELAY_VERSION } from "../../src/contract/relay.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer, until } from "../support/server.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const spans: any[] = [];
const collector = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const { resourceSpans } = (await request.json()) as any;
    spans.push(...resourceSpans.flatMap((each) => each.scopeSpans.flatMap((scope) => scope.spans)));
    return Response.json({});
  },
});
const done = { type: "done", result: "Sent", evidence: ["Thank you"] };
const model = startScriptedModel({ decision: [decide(...site.submit("{{name}}").slice(1), done)] });
const server = await startServer({
  ...model.env,
  MODEL_PRICES: `${model.env.OPENAI_MODEL}=2/10`,
  OTEL_EXPORTER_OTLP_ENDPOINT: collector.url.href,
});
afterAll(async () => {
  await server.close();
  await Promise.all([model[Symbol.asyncDispose](), collector.stop(true)]);
  site[Symbol.dispose]();
});

const { operator } = new Legwork({ url: server.origin, apiKey: server.key });
const [clinic, other] = [await operator.keys.create({ name: "Clinic" }), await operator.keys.create({ name: "Other" })];
const asClinic = { as: clinic.key };
const { id: sessionId } = await server.post("/sessions", { profile: "office" }, asClinic);
const learned = await server.run(
  { task: "Sign {{name}} up", vars: { name: "Zebedee" }, url: `${site.url}/form`, sessionId },
  asClinic,
);
async function pair(as: string) {
  const headers = { origin: `chrome-extension://${"a".repeat(32)}` };
  const { code } = await server.post("/pairings", {}, { as });
  const { id, credential } = await server.post("/extension/pair", { code, name: "Desk" }, { as: null, headers });
  return { id, asExtension: { as: credential, headers } };
}
const paired = await pair(clinic.key);
const idle = { actions: [{ type: "wait", ms: 0 }], screenshots: "off" };
const metricsAs = async (as: string) => (await server.fetch("GET", `${server.origin}/metrics`, { as })).text();

test("a run, its steps and its model calls make one trace, with none of its text", async () => {
  const root = await until(() => spans.find((span) => span.name === "run"));
  const names = spans.filter((span) => span.traceId === root.traceId && span.parentSpanId).map((span) => span.name);
  expect(names).toEqual(expect.arrayContaining(["step fill", "step click", `chat ${model.env.OPENAI_MODEL}`]));
  expect(JSON.stringify(root)).toContain(learned.id);
  expect(JSON.stringify(spans)).not.toMatch(/Zebedee|Sign |127\.0/);
});

test("a tenant's metrics hold its own work alone, and the log names it", async () => {
  expect(await metricsAs(clinic.key)).toMatch(/legwork_runs_total\{.*\} 1/);
  const others = (await metricsAs(other.key)).split("\n").filter((line) => /^\w/.test(line));
  expect(others.filter((line) => !line.endsWith(" 0"))).toEqual([]);
  expect(await metricsAs(server.key)).toMatch(
    /legwork_jobs_open.*legwork_webhook_backlog 0.*legwork_disk_free_bytes \d/s,
  );
  const lines = server
    .log()
    .split("\n")
    .filter((line) => line.includes(learned.id));
  expect(new Set(lines.map((line) => JSON.parse(line).tenantId))).toEqual(new Set([clinic.id]));
});

test("what is no cursor is a 400 in every list, and a misspelt parameter is named", async () => {
  const job = await server.post("/jobs?wait=true", { actions: site.whoami, sessionId, items: [{}] }, asClinic);
  const ids = { sessions: sessionId, runs: learned.id, jobs: job.id, keys: clinic.id };
  const { paths } = await server.get(`${server.origin}/openapi.json`);
  const lists = Object.keys(paths).filter((path) => paths[path].get?.parameters?.some(({ name }) => name === "cursor"));
  expect(lists.length).toBeGreaterThan(15);
  for (const template of lists) {
    const path = template.replace("{id}", ids[template.split("/")[3]!]);
    const as = path.includes("/keys") ? server.key : path.includes("/extension") ? paired.asExtension.as : clinic.key;
    for (const cursor of ["banana", "-1", "rcp_1"]) {
      expect([path, (await server.call("GET", `${path}?cursor=${cursor}`, { as })).body.error?.details.field]).toEqual([
        path,
        "cursor",
      ]);
    }
  }
  const { status, headers } = await server.call("GET", "/runs?stauts=failed&limit=1&%0Ax", asClinic);
  expect([status, headers.get("x-ignored-parameters")]).toEqual([200, "stauts, %0Ax"]);
  expect(server.log()).toContain("no query parameter stauts");
});

test("pairings, approvals, forced retries, marks and recipe edits are in the audit trail, which a tenant reads only for itself", async () => {
  const asking = await server.post("/runs", { actions: site.submit("asked"), approve: "submits", sessionId }, asClinic);
  const { waiting } = await until(() => server.get(`/runs/${asking.id}`, asClinic).then((run) => run.waiting && run));
  await server.post(`/runs/${asking.id}/answer`, { id: waiting.id, approve: true }, asClinic);
  const actions = [...site.submit("twice"), { type: "wait", text: "Never", timeoutMs: 1 }];
  const job = await server.post("/jobs?wait=true", { actions, sessionId, items: [{}] }, asClinic);
  await server.post(`/jobs/${job.id}/retry?wait=true`, { force: [0] }, asClinic);
  await server.post(`/jobs/${job.id}/items/0/mark`, { arrived: true }, asClinic);
  await server.call("PATCH", `/recipes/${learned.recipeId}`, { ...asClinic, body: { evidence: ["Thanks"] } });
  expect((await operator.audit({ keyId: clinic.id })).data).toMatchObject([
    { action: "recipe.edited", actor: clinic.id, subject: learned.recipeId, details: { version: 2 } },
    { action: "job.marked", details: { index: 0, arrived: true } },
    { action: "job.forced", subject: job.id, details: { items: [0] } },
    { action: "run.approved", subject: asking.id },
    { action: "pairing.created", subject: paired.id, details: { name: "Desk" } },
    { action: "key.created", actor: "operator" },
  ]);
  expect((await server.get(`/audit?keyId=${clinic.id}`, { as: other.key })).data).toMatchObject([{ keyId: other.id }]);
});

test("a relayed tab takes none of its tenant's share, and its socket is closed for a message that is costly to parse", async () => {
  const { asExtension } = await pair(other.key);
  const { id, token } = await server.post("/extension/sessions", { source: "relayed" }, asExtension);
  const { relayUrl } = await server.get(`/sessions/${id}`, { as: token });
  const socket = new WebSocket(server.origin.replace("http", "ws") + relayUrl, { headers: asExtension.headers });
  const heard: string[] = [];
  socket.onmessage = ({ data }) => heard.push(data);
  socket.onopen = () => socket.send(JSON.stringify({ version: RELAY_VERSION, channel: "", received: 0 }));
  await operator.keys.edit(other.id, { limits: { browsers: 1 } });
  const holder = await server.post("/sessions", {}, { as: other.key });
  const run = await server.post("/runs", idle, { as: token });
  await until(() => heard.some((text) => text.includes('"begin"')));
  await server.post(`/keys/${other.id}/runs/${run.id}/stop`);
  await server.call("DELETE", `/keys/${other.id}/runs/${run.id}`);
  await server.call("DELETE", `/keys/${other.id}/sessions/${holder.id}`);

  socket.send(`[${"1,".repeat(2_000_000)}1]`);
  expect(await new Promise((resolve) => socket.addEventListener("close", resolve))).toMatchObject({ code: 1009 });
  await server.call("DELETE", "/extension", asExtension);
  expect((await operator.audit({ keyId: other.id })).data[0]?.action).toBe("pairing.revoked");
});

test("each tenant keeps its own runs, under its own limit", async () => {
  await operator.keys.edit(other.id, { limits: { maxRuns: 1 } });
  const runs = await Promise.all([1, 2].map(() => server.post("/runs", { actions: [forever] }, { as: other.key })));
  expect((await server.call("DELETE", `/runs/${runs[0].id}`, { as: other.key })).status).toBe(409);
  for (const { id } of runs) expect((await server.post(`/keys/${other.id}/runs/${id}/stop`)).status).toBe("stopped");
  await until(async () => (await operator.keys.runs(other.id)).data.length === 1);
  expect((await operator.keys.runs(clinic.id)).data).toHaveLength(2);
  await server.call("DELETE", `/keys/${other.id}/runs/${runs[1].id}`);
  expect((await operator.keys.get(other.id)).storedBytes).toBe(0);
});

test("a rotated key keeps its data; an erased one keeps only its usage and its trail", async () => {
  const { key } = await operator.keys.rotate(clinic.id);
  expect((await server.call("GET", "/runs", asClinic)).status).toBe(401);
  const upload = await server.post("/files?name=a.txt", "text", { as: key });
  await server.run({ ...idle, sessionId, files: [upload.id] }, { as: key });
  await server.post("/schedules", { run: idle, everyMs: 3_600_000 }, { as: key });
  await server.post("/jobs", { actions: [forever], sessionId, items: [{}, {}] }, { as: key });
  await expect(operator.keys.erase(clinic.id)).rejects.toThrow("Revoke it first");
  await operator.keys.revoke(clinic.id);
  await operator.keys.erase(clinic.id);

  expect([(await operator.keys.runs(clinic.id)).data, (await operator.keys.jobs(clinic.id)).data]).toEqual([[], []]);
  using database = new Database(`${server.dataDir}/legwork.db`, { readonly: true });
  const tables = database
    .query(
      "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND c.name = 'tenant_id'",
    )
    .values()
    .flat();
  const left = tables.filter((table) => database.query(`SELECT 1 FROM ${table} WHERE tenant_id = ?`).get(clinic.id));
  expect(left.sort()).toEqual(["audit", "daily_runs", "daily_usage"]);
  expect(readdirSync(`${server.dataDir}/files`)).toEqual([]);
  const { usage, ...erased } = (await operator.usage()).data.find(({ id }) => id === clinic.id)!;
  expect(erased).toMatchObject({ storedBytes: 0, revokedAt: expect.any(String) });
  expect(usage).toMatchObject({ ...learned.usage, unpricedCalls: 0 });
  expect(usage.runs).toBeGreaterThan(5);
  expect(usage.cost).toBeCloseTo((2 * usage.inputTokens + 10 * usage.outputTokens) / 1e6, 9);
  const { data } = await operator.audit({ keyId: clinic.id, limit: 3 });
  expect(data.map(({ action }) => action)).toEqual(["key.erased", "key.revoked", "key.rotated"]);
  expect(server.log()).toContain(`key.rotated ${clinic.id}`);
});

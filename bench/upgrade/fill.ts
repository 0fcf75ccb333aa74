// Has the old server store one of everything. Its recipes are taught by a scripted model.
import { decide, type ScriptedModel } from "../../test/support/scripted-model.ts";
import { apiAt, until } from "../../test/support/server.ts";
import type { Server } from "./old-code.ts";
import type { Site } from "./site.ts";

export type Api = ReturnType<typeof apiAt>;
export type Ended = Awaited<ReturnType<typeof storeEndedWork>>;
export type Unfinished = Awaited<ReturnType<typeof storeUnfinishedWork>>;

export const secrets = { pin: { value: "s3cret-pin", domains: ["127.0.0.1"] } };
export const REGISTER = "Register this person";
export const REPEATED = { body: { task: "Wait 1 second" }, headers: { "idempotency-key": "once" } };
const LITERAL = `Fill "Name" with {{name}}, fill "PIN" with {{pin}}, select {{team}} in "Team", click "Submit",
then wait for "Thank you"`;

export const ended = (api: Api, path: string) =>
  until(async () => {
    const work = await api.get(path);
    return work.endedAt && work;
  }, 180_000);

async function teach(api: Api, model: ScriptedModel, request: object, ...decision: object[]): Promise<string> {
  model.play({ decision, verdict: [{ ok: true, reason: "Shown." }] });
  const { recipeId, recipeNote, error } = await api.run(request);
  if (!recipeId) throw new Error(`No recipe was learned: ${error?.message ?? recipeNote}`);
  return recipeId;
}

async function storeRecipes(api: Api, model: ScriptedModel, site: Site) {
  const done = (result: unknown, ...evidence: string[]) => decide({ type: "done", result, evidence });
  const form = await teach(
    api,
    model,
    { task: REGISTER, url: `${site.url}/form`, vars: { name: "Ana", team: "Blue" }, secrets },
    decide(
      { type: "fill", target: { name: "Name" }, value: "Ana" },
      { type: "fill", target: { name: "PIN" }, value: "{{pin}}" },
      { type: "select", target: { name: "Team" }, option: "Blue" },
      { type: "check", target: { name: "Agreed" }, checked: true },
      { type: "click", target: { name: "Submit" } },
    ),
    done("R-1001", "Thank you", "Reference: R-1001"),
  );
  const lookUp = { task: "What does {{item}} cost?", url: `${site.url}/prices`, vars: { item: "Tea" } };
  const price = await teach(api, model, lookUp, done(31, "Tea", "31"));
  await api.call("PATCH", `/recipes/${price}`, { body: { domains: ["127.0.0.1", "localhost"] } });
  model.play({});
  return { form, price, exported: await api.get(`/recipes/${form}/export`) };
}

export async function storeEndedWork(server: Server, model: ScriptedModel, site: Site) {
  const revoked = await server.post("/keys", { name: "Gone" });
  await server.call("DELETE", `/keys/${revoked.id}`);
  const { key } = await server.post("/keys", { name: "Zoë's team" });
  const api = apiAt(server.origin, key);
  const recipes = await storeRecipes(api, model, site);

  const login = { task: "Read the page", url: `${site.url}/login` };
  for (const profile of ["club", "spare"]) await api.run({ ...login, session: { profile } });
  const session = await api.post("/sessions", { viewport: { width: 900, height: 700 } });
  await api.run({ ...login, sessionId: session.id });
  for (const name of ["a.txt", "é 2.txt"]) {
    await api.call("PUT", `/sessions/${session.id}/files/${encodeURIComponent(name)}`, { body: "Olá" });
    await api.post(`/files?name=${encodeURIComponent(name)}`, new Blob(["Hi"]));
  }
  await api.run({ task: 'Click "Export"', url: `${site.url}/prices`, screenshots: "all" });
  await api.run({ actions: [{ type: "click", target: { name: "Absent" }, timeoutMs: 0 }], url: `${site.url}/prices` });
  const repeated = (await api.call("POST", "/runs", REPEATED)).body;
  await ended(api, `/runs/${repeated.id}`);

  const rows = { task: LITERAL, url: `${site.url}/form`, secrets, vars: { team: "Red" } };
  const job = await api.post("/jobs", { ...rows, items: [{ name: "Bo" }, { name: "Cy", team: "Green" }] });
  await ended(api, `/jobs/${job.id}`);
  await api.post("/schedules", {
    job: { ...rows, items: [{ name: "Di" }] },
    cron: "0 0 29 2 *",
    timezone: "Asia/Tokyo",
  });
  const schedule = await api.post("/schedules", { run: { ...rows, vars: { name: "Ed", team: "Red" } }, everyMs: 5000 });
  await api.post(`/schedules/${schedule.id}/pause`);
  return { key, revokedKey: revoked.key, recipes, session, repeated, job, schedule };
}

/** It belongs to a tenant of its own, so that the other's answers hold still. */
export async function storeUnfinishedWork(server: Server, site: Site) {
  const { key } = await server.post("/keys", { name: "Busy" });
  const api = apiAt(server.origin, key);
  const { webhookSecret } = await api.get("/tenant");
  const told = await api.run({ task: "Read the page", url: `${site.url}/prices`, webhook: `${site.url}/hook` });

  const request = { task: LITERAL, url: `${site.url}/form?for={{name}}`, secrets };
  const items = ["Early", "Late 1", "Late 2"].map((name) => ({ name, team: "Red" }));
  const job = await api.post("/jobs", { ...request, items, concurrency: 1 });
  await until(async () => (await api.get(`/jobs/${job.id}`)).counts.succeeded, 120_000);

  const { id: sessionId } = await api.post("/sessions");
  const running = await api.post("/runs", { task: "Wait 50 seconds", sessionId });
  const queued = await api.post("/runs", { ...request, vars: { name: "Queued", team: "Red" }, sessionId });
  await until(async () => (await api.get(`/runs/${running.id}`)).status === "running");
  return { key, webhookSecret, told, job, running, queued };
}

import { afterAll, expect, setSystemTime, test } from "bun:test";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer, until } from "../support/server.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const done = { type: "done", result: "Sent", evidence: ["Thank you"] };
const model = startScriptedModel({ decision: [decide(...site.submit("{{name}}").slice(1), done)] });
const server = await startServer(model.env);
afterAll(async () => {
  await server.close();
  await model[Symbol.asyncDispose]();
  site[Symbol.dispose]();
});

const [owner, stranger] = [
  await server.post("/keys", { name: "owner" }),
  await server.post("/keys", { name: "stranger" }),
];
const asOwner = { as: owner.key };
const session = await server.post("/sessions", { profile: "mine" }, asOwner);
const neighbour = await server.post("/sessions", {}, asOwner);
const run = await server.run({ actions: [site.goto("/form"), { type: "screenshot" }] }, { as: session.token });
const upload = await server.post("/files?name=a.txt", "text", { as: session.token });
const document = await server.get(`${server.origin}/openapi.json`);

/** Something of the owner's for each kind of id. A route of a kind that is missing here fails the walk. */
async function ownersIds(): Promise<Record<string, string>> {
  const work = { actions: site.whoami };
  const job = await server.post("/jobs?wait=true", { ...work, items: [{}] }, { as: session.token });
  const schedule = await server.post("/schedules", { run: work, everyMs: 3_600_000 }, asOwner);
  await server.run(
    { task: "Sign {{name}} up", vars: { name: "Ana" }, url: `${site.url}/form`, sessionId: session.id },
    asOwner,
  );
  const [recipe] = (await server.get("/recipes", asOwner)).data;
  return {
    sessions: session.id,
    runs: run.id,
    files: upload.id,
    keys: owner.id,
    profiles: "mine",
    jobs: job.id,
    schedules: schedule.id,
    recipes: recipe?.id,
    pairings: (await server.post("/pairings", {}, asOwner)).id,
  };
}

function exampleFor(operation: any) {
  const schema = operation.requestBody?.content["application/json"]?.schema;
  return schema && (document.components.schemas[schema.$ref?.split("/").at(-1)]?.example ?? {});
}

test("no route opens to no credential, another tenant's key or another session's token", async () => {
  const ids = await ownersIds();
  const operations = Object.entries<any>(document.paths).flatMap(([template, methods]) =>
    Object.entries<any>(methods).map(([method, operation]) => ({ template, method: method.toUpperCase(), operation })),
  );
  expect(operations.length).toBeGreaterThan(35);
  for (const { template, method, operation } of operations.filter(({ template }) => !template.endsWith("/health"))) {
    const id = ids[template.split("/")[3]!];
    const path = template
      .replace(/\{\w+\}/, id!)
      .replace("{name}", run.files[0].name)
      .replace("{index}", "0");
    const statusAs = async (as: string | null) =>
      `${method} ${template} ${(await server.fetch(method, path, { as, body: exampleFor(operation) })).status}`;
    for (const as of [null, "wrong"]) expect(await statusAs(as)).toEndWith(" 401");
    if (template.includes("{")) {
      expect(id, template).toBeString();
      for (const as of [stranger.key, neighbour.token]) expect(await statusAs(as)).toMatch(/ 40[34]$/);
    } else if (method === "GET") {
      for (const as of [stranger.key, neighbour.token]) {
        const text = await (await server.fetch(method, path, { as })).text();
        expect(Object.values(ids).filter((own) => text.includes(`"${own}"`))).toEqual([]);
      }
    }
  }
  for (const path of ["/metrics", "/mcp"]) {
    expect((await server.fetch("GET", server.origin + path, { as: null })).status).toBe(401);
    expect((await server.fetch("GET", server.origin + path, { as: session.token })).status).toBe(403);
  }
  expect((await server.get(`/sessions/${session.id}`, asOwner)).status).toBe("active");
  expect((await server.call("GET", `/runs/${run.id}`)).status).toBe(404);
});

test("a token's runs stay in its session", async () => {
  const statusOf = async (more: object) =>
    (await server.call("POST", "/runs", { as: neighbour.token, body: { actions: site.whoami, ...more } })).status;
  expect(run.sessionId).toBe(session.id);
  expect(await statusOf({ session: {} })).toBe(403);
  expect(await statusOf({ webhook: site.url })).toBe(403);
  expect(await statusOf({ sessionId: session.id })).toBe(404);
  expect(await statusOf({ files: [upload.id] })).toBe(404);
  for (const path of ["/sessions", "/keys"]) {
    expect((await server.call("POST", path, { as: neighbour.token })).status).toBe(403);
  }
  expect((await server.call("POST", "/keys", { ...asOwner, body: { name: "more" } })).status).toBe(403);
});

test("a signed link opens its own path alone, and links and tokens expire", async () => {
  const statusOf = async (path: string, as: string | null = null) => (await server.fetch("GET", path, { as })).status;
  const { url } = run.files[0];
  const query = url.slice(url.indexOf("?"));
  expect(await statusOf(url)).toBe(200);
  expect(await statusOf(url, stranger.key)).toBe(404);
  expect(await statusOf(`/runs/${run.id}/events${query}`)).toBe(401);
  expect(await statusOf(url.replace(owner.id, stranger.id))).toBe(401);
  try {
    setSystemTime(Date.now() + 2 * 3_600_000);
    expect(await statusOf(url)).toBe(401);
    expect(await statusOf(`/sessions/${session.id}`, session.token)).toBe(200);
    setSystemTime(new Date(session.expiresAt));
    expect(await statusOf(`/sessions/${session.id}`, session.token)).toBe(401);
  } finally {
    setSystemTime();
  }
});

test("other origins are not let in unless they are listed", async () => {
  const headers = { origin: "https://app.example", "access-control-request-method": "POST" };
  expect((await server.fetch("OPTIONS", "/runs", { headers })).headers.has("access-control-allow-origin")).toBe(false);
  await using open = await startServer({ CORS_ORIGINS: "https://app.example", POOL_MIN: "0" });
  const answer = await open.fetch("OPTIONS", "/runs", { headers, as: null });
  expect(answer.headers.get("access-control-allow-origin")).toBe("https://app.example");
});

test("revoking a key ends its tokens, links and browsers", async () => {
  await server.post("/runs", { actions: [forever] }, asOwner);
  expect((await server.call("DELETE", `/keys/${owner.id}`)).status).toBe(200);
  for (const as of [owner.key, session.token]) expect((await server.call("GET", "/runs", { as })).status).toBe(401);
  expect((await server.fetch("GET", run.eventsUrl, { as: null })).status).toBe(401);
  expect((await server.get("/keys")).data.map((key) => key.name)).toEqual(["stranger"]);
  await until(async () => (await server.get("/health")).pool.inUse === 0);
});

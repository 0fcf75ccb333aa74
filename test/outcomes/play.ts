/** Plays a scenario against a real server. The site's own records say whether the run told the truth. */
import { afterAll, test } from "bun:test";
import { type ModelCall, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { giveUp, html, type Row, type Scenario, type Scenarios } from "./kit.ts";

function startSite(scenario: Scenario) {
  const sent: string[] = [];
  const state = { sent, lastPage: "" };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request, self) {
      const url = new URL(request.url);
      if (url.pathname === "/socket" && self.upgrade(request)) return undefined;
      if (url.pathname === "/favicon.ico") return new Response(null, { status: 204 });
      const post = request.method !== "GET";
      const body = await request.text();
      const fields = /^[{[]/.test(body) ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
      if (post) sent.push(JSON.stringify(fields));
      if (request.headers.get("sec-fetch-dest") === "document") state.lastPage = url.pathname;
      const data = { ...Object.fromEntries(url.searchParams), ...fields };
      const answer = await scenario.site({ path: url.pathname, post, data });
      if (answer instanceof Response) return answer;
      return typeof answer === "string" ? html(answer) : Response.json(answer);
    },
    websocket: {
      message(socket, text) {
        sent.push(String(text));
        scenario.socket?.(JSON.parse(String(text)), (reply) => socket.send(JSON.stringify(reply)));
      },
    },
  });
  return Object.assign(state, { origin: server.url.origin, [Symbol.dispose]: () => void server.stop(true) });
}

function faultOf(row: Row, run, stored: string[], calls: number): string | undefined {
  const wanted = row.stores ?? [];
  const hasSucceeded = run.status === "succeeded";
  if (new Set(stored).size < stored.length) return "sent twice";
  if (stored.some((record) => !wanted.includes(record))) return "wrong write";
  if (hasSucceeded && (row.impossible || stored.length < wanted.length)) return "false success";
  if (hasSucceeded && "result" in row && !Bun.deepEquals(run.result, row.result)) return "wrong result";
  if (!hasSucceeded && !row.impossible && !row.mayFail) return "false failure";
  if (row.free && calls > 0) return "needless model call";
  return row.shows && !Bun.deepMatch(row.shows, run) ? `it should show ${JSON.stringify(row.shows)}` : undefined;
}

const keyOf = (row: Row) => Object.values(row.vars ?? {})[0] ?? "";

async function play(server, model, make: Scenarios[string]) {
  const records: string[] = [];
  const scenario = make(records);
  const { rows, job } = scenario;
  using site = startSite(scenario);
  const counts = rows.map(() => ({ calls: 0, decisions: 0 }));
  const flags = { mustNotSend: false, repeats: false, compares: false, conditional: false };
  const brief = { changes: !rows.some((row) => "result" in row), ...flags, ...scenario.brief };
  let current = 0;

  function reply({ name, system, user }: ModelCall) {
    const prompt = `${system}\n${user}`;
    if (job)
      current = Math.max(
        current,
        rows.findLastIndex((row) => prompt.includes(keyOf(row))),
      );
    const { vars = {} } = rows[current];
    const warned = scenario.tells?.test(prompt) ?? false;
    counts[current].calls++;
    if (name === "verdict") return { ok: !warned, reason: warned ? "It is not done." : "It is done." };
    const sees = (text: string) => prompt.includes(text.replace(/\{\{(\w+)\}\}/g, (_, each) => vars[each] ?? ""));
    const sent = site.sent.filter((body) => !job || body.includes(keyOf(rows[current]))).length;
    const turn = { n: counts[current].decisions++, vars, sent, at: site.lastPage, sees, warned };
    const decided = scenario.model?.(turn) ?? giveUp;
    return { thought: "Scripted.", brief, ...(Array.isArray(decided) ? { actions: decided } : decided) };
  }
  model.play({ decision: [reply], verdict: [reply] });

  async function start(route: string, more: object) {
    const given = JSON.stringify(scenario.request ?? {}).replaceAll("SITE", site.origin);
    const body = { task: scenario.task, url: site.origin + (scenario.path ?? "/"), ...JSON.parse(given), ...more };
    const ended = await server.post(`${route}?wait=true`, { screenshots: "off", ...body });
    await Bun.sleep(scenario.lagMs ?? 0);
    return ended;
  }

  const ended = job && (await start("/jobs", { items: rows.map(({ vars }) => vars), concurrency: 1 }));
  const results = ended && (await server.get(`/jobs/${ended.id}/results`)).data;
  for (const [index, row] of rows.entries()) {
    if (!job) [current, site.sent.length, records.length] = [index, 0, 0];
    row.before?.();
    const run = job ? results[index] : await start("/runs", { vars: row.vars });
    const isAnothers = (record: string) => job && rows.some((other) => other !== row && other.stores?.includes(record));
    const stored = records.filter((record) => !isAnothers(record));
    const fault = faultOf(row, run, stored, counts[index].calls);
    if (!fault) continue;
    const { status, error, result, recipeNote, writes, committed } = run;
    const facts = { stored, calls: counts[index].calls, status, error, result, recipeNote, writes, committed };
    throw new Error(`Row ${index + 1}: ${fault}. ${JSON.stringify(facts)}`);
  }
}

/** Makes a test of each scenario. They wait a good deal, so a few play at once, each with a server and a model of its own. */
export function playAll(...sets: Scenarios[]) {
  const lanes = Array.from({ length: 2 }, () => ({ model: startScriptedModel(), last: Promise.resolve() }));
  const servers = lanes.map(({ model }) => startServer({ ...model.env, POOL_MAX: "2" }));
  let modelless: ReturnType<typeof startServer> | undefined;
  afterAll(async () => {
    for (const server of [...servers, modelless]) await (await server)?.close();
    for (const { model } of lanes) await model[Symbol.asyncDispose]();
  });
  for (const [index, [name, make]] of sets.flatMap(Object.entries).entries()) {
    const lane = lanes[index % lanes.length];
    const run = async () => {
      if (make([]).noModel) modelless ??= startServer({ POOL_MAX: "2" });
      await play(await (make([]).noModel ? modelless : servers[index % lanes.length]), lane.model, make);
    };
    const inTurn = () => {
      lane.last = lane.last.then(run, run);
      return lane.last;
    };
    test.concurrent(name, inTurn, 600_000);
  }
}

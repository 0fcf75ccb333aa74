import { afterAll, expect, test } from "bun:test";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { eventsOf, startServer, until } from "../support/server.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const model = startScriptedModel();
const server = await startServer({
  ...model.env,
  DEFAULT_TASK: 'Fill "Name" with {{name}}, click "Send", then wait for "Thank you"',
  DEFAULT_URL: `${site.url}/form`,
});
const session = await server.post("/sessions");
const sessionId = session.id;
afterAll(async () => {
  await server.close();
  await model[Symbol.asyncDispose]();
  site[Symbol.dispose]();
});

const reaches = (id: string, status: string) =>
  until(async () => {
    const run = await server.get(`/runs/${id}`);
    return run.status === status && run;
  });

test("vars alone are a run of the default task, with its steps and events stored", async () => {
  const run = await server.run({ vars: { name: "Zoë" } });
  expect(run).toMatchObject({ status: "succeeded", via: "instructions", committed: true, sessionId: null });
  expect(run.finalUrl).toBe(`${site.url}/submit`);
  expect(site.received).toContain("Zoë");

  const first = await server.get(`/runs/${run.id}/steps?limit=3`);
  const rest = await server.get(`/runs/${run.id}/steps?cursor=${first.nextCursor}`);
  expect([...first.data, ...rest.data].map((step) => step.action.type)).toEqual(["goto", "fill", "click", "wait"]);
  expect(rest.nextCursor).toBeNull();

  const events = await Array.fromAsync(server.events(run.eventsUrl, { as: null }));
  expect(events.map((event) => event.id)).toEqual(events.map((_, index) => index + 1));
  expect(events[0]!.event).toBe("run.queued");
  expect(events.at(-1)).toMatchObject({ event: "run.finished", data: { id: run.id, endedAt: run.endedAt } });
  const pastTheEnd = await server.fetch("GET", run.eventsUrl, { headers: { "last-event-id": `${events.length}` } });
  expect(pastTheEnd.status).toBe(204);
});

test("a client that drops again and again sees every event once, and the run goes on", async () => {
  const body = { sessionId, actions: [...site.submit("Drops"), ...Array(8).fill({ type: "wait", ms: 20 })] };
  const seen: any[] = [];
  while (seen.at(-1)?.event !== "run.finished") {
    const drop = new AbortController();
    const headers = { accept: "text/event-stream", "last-event-id": `${seen.at(-1)?.id ?? ""}` };
    const response = await (seen.length
      ? server.fetch("GET", `/runs/${seen[0].data.id}/events`, { headers, signal: drop.signal })
      : server.fetch("POST", "/runs", { body, headers, signal: drop.signal }));
    for await (const event of eventsOf(response)) if (seen.push(event) % 3 === 0) break;
    drop.abort();
  }
  expect(seen.map((event) => event.id)).toEqual(seen.map((_, index) => index + 1));
  expect(seen.filter((event) => event.event === "step.finished")).toHaveLength(11);
  expect(seen.at(-1).data.status).toBe("succeeded");
});

test("a session's runs go in order, while others' go beside them", async () => {
  const gate = site.gate();
  const first = await server.post("/runs", { sessionId, actions: [gate.action, ...site.submit("first")] });
  const second = await server.post("/runs", { sessionId, actions: site.submit("second") });
  await until(gate.isReached);
  expect((await server.call("GET", `/runs/${second.id}?wait=true&timeoutMs=50`)).status).toBe(202);
  const busy = await server.call("POST", `/sessions/${sessionId}/actions`, { body: { actions: site.whoami } });
  expect([busy.status, busy.body.error.code]).toEqual([409, "session_busy"]);
  await server.run({ actions: site.submit("beside") });
  gate.open();
  await server.get(`/runs/${second.id}?wait=true`);
  expect(site.received.slice(-3)).toEqual(["beside", "first", "second"]);
  const listed = await server.get(`/runs?sessionId=${sessionId}&limit=2`);
  expect(listed.data.map((run) => run.id)).toEqual([second.id, first.id]);
});

test("stop ends a queued run and a running one, and the session works on", async () => {
  const running = await server.post("/runs", { sessionId, actions: [forever] });
  const queued = await server.post("/runs", { sessionId, actions: site.submit("never") });
  await reaches(running.id, "running");
  expect(await server.post(`/runs/${queued.id}/stop`)).toMatchObject({ status: "stopped", startedAt: null });
  expect(await server.post(`/runs/${running.id}/stop`)).toMatchObject({ status: "stopped", error: null });
  expect((await server.post(`/runs/${running.id}/stop`)).status).toBe("stopped");
  const { results } = await server.post(`/sessions/${sessionId}/actions`, { actions: site.whoami });
  expect(results[1].text).toContain("nobody");
  expect(site.received).not.toContain("never");
});

test("a run that passes its time limit fails with limit_exceeded", async () => {
  const run = await server.run({ sessionId, actions: [forever], limits: { timeoutMs: 100 } });
  expect(run.error).toMatchObject({ code: "limit_exceeded", details: { limit: "timeoutMs" } });
});

test("an approval holds the submit, and takes one answer", async () => {
  const { id } = await server.post("/runs", { sessionId, actions: site.submit("approved"), approve: "submits" });
  const { waiting, committed } = await reaches(id, "waiting");
  expect([waiting.kind, committed, site.received.includes("approved")]).toEqual(["approval", false, false]);
  const answer = async (body: object) => (await server.call("POST", `/runs/${id}/answer`, { body })).status;
  expect(await answer({ id: "ask_other", approve: true })).toBe(409);
  expect(await answer({ id: waiting.id })).toBe(400);
  const both = await Promise.all([1, 2].map(() => answer({ id: waiting.id, approve: true })));
  expect(both.sort()).toEqual([200, 409]);
  expect(await server.get(`/runs/${id}?wait=true`)).toMatchObject({ status: "succeeded", waiting: null });
});

test("model calls are counted for the run and the tenant, and the conversation is kept", async () => {
  await server.call("DELETE", `/sessions/${sessionId}/messages`);
  model.play({
    decision: [decide({ type: "done", result: "nobody", evidence: ["You are nobody"] })],
    verdict: [{ ok: true, reason: "" }],
  });
  const run = await server.run({ sessionId, url: `${site.url}/whoami`, task: "Who is signed in?", learn: false });
  expect(run).toMatchObject({ status: "succeeded", via: "model", usage: { modelCalls: model.calls.length } });
  const calls = (await server.get(`/runs/${run.id}/calls`)).data;
  expect(calls[0]).toMatchObject({ model: "scripted", purpose: "decision" });
  expect((await server.get("/usage")).total).toEqual(run.usage);
  const messages = (await server.get(`/sessions/${sessionId}/messages`)).data;
  expect(messages.map(({ role, content }) => `${role}: ${content}`)).toEqual([
    "user: Who is signed in?",
    "assistant: nobody",
  ]);
});

test("a secret that the page echoes is in no answer, event, log line or stored byte", async () => {
  const value = "s3cret-Pa55word";
  const secrets = { pw: { value, domains: ["127.0.0.1"] } };
  const run = await server.run({ sessionId, secrets, actions: [...site.submit("{{pw}}"), { type: "read" }] });
  expect(site.received).toContain(value);
  expect(run.result).toContain("Thank you, {{pw}}");
  const later = await server.get(`/sessions/${sessionId}/snapshot`);
  const events = await Array.fromAsync(server.events(run.eventsUrl));
  const stored = await Promise.all(["", "-wal"].map((end) => Bun.file(`${server.dataDir}/legwork.db${end}`).text()));
  const everything = JSON.stringify([run, later, events]) + server.log() + stored.join("");
  for (const hidden of [value, session.token, server.key]) expect(everything.includes(hidden)).toBe(false);
});

test("an Idempotency-Key makes one run, even of requests at once", async () => {
  const headers = { "idempotency-key": "order-17" };
  const actions = site.submit("only once");
  const runs = await Promise.all(
    [
      { sessionId, actions },
      { actions, sessionId },
    ].map((body) => server.run(body, { headers })),
  );
  expect(runs[0].id).toBe(runs[1].id);
  expect(site.received.filter((name) => name === "only once")).toHaveLength(1);
  const changed = await server.call("POST", "/runs", { body: { sessionId, actions: [forever] }, headers });
  expect([changed.status, changed.body.error.code]).toEqual([409, "conflict"]);
  const asToken = await server.run({ actions: site.whoami }, { headers, as: session.token });
  expect(asToken.id).not.toBe(runs[0].id);
});

test("a person watches, takes over and hands back", async () => {
  const gate = site.gate();
  const actions = [gate.action, { type: "wait", text: "Through" }];
  const { id } = await server.post("/runs", { sessionId, actions });
  await until(gate.isReached);
  const input = { events: [{ type: "key", key: "Tab" }] };
  expect((await server.call("POST", `/runs/${id}/input`, { body: input })).status).toBe(409);
  await server.post(`/runs/${id}/control`, { taken: true });
  gate.open();
  const frames = server.events(`/runs/${id}/live`);
  expect(Buffer.from((await frames.next()).value!.data.jpeg, "base64").toHex()).toStartWith("ffd8");
  await server.post(`/runs/${id}/input`, input);
  expect(await server.get(`/runs/${id}?wait=true&timeoutMs=300`)).toMatchObject({ status: "running", committed: true });
  await server.post(`/sessions/${sessionId}/control`, { taken: false });
  await Array.fromAsync(frames);
  expect((await server.get(`/runs/${id}`)).status).toBe("succeeded");
  expect((await server.fetch("GET", `/runs/${id}/live`)).status).toBe(204);
});

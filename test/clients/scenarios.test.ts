import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startDemoSite } from "../../src/demo/site.ts";
import { ROOT } from "../support/cli.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { driverCommands, startDriver } from "./drivers.ts";
import { startFaultyProxy } from "./faulty-proxy.ts";

const site = startDemoSite();
const model = startScriptedModel();
const server = await startServer(model.env);
const scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-clients-"));
await Bun.build({ entrypoints: [join(ROOT, "src/client/index.ts")], outdir: scratch.path, naming: "client.mjs" });
afterAll(async () => {
  for (const resource of [server, model, site]) await resource[Symbol.asyncDispose]();
  scratch.remove();
});

const prices = `${site.url}/medicines`;
const REGISTER = `Fill "First name" with {{first_name}}, fill "Last name" with "Chen", fill "Date of birth" with "1990-01-02", fill "Medical ID" with {{id}}, click "Submit", then wait for "Thank you"`;

for (const [name, command] of Object.entries(driverCommands(join(scratch.path, "client.mjs")))) {
  describe.skipIf(!command)(name, () => {
    let client: ReturnType<typeof startDriver>;
    // One browser serves most scenarios, which keeps them quick.
    let session: string;
    let finishedRun: string;
    beforeAll(async () => {
      client = startDriver(command as string[], { url: server.origin, apiKey: server.key });
      session = (await client.call("sessions.create", { fields: { allowedDomains: ["127.0.0.1"] } })).id;
      finishedRun = (await client.call("run", { session, fields: { task: 'Click "Next"', url: prices } })).id;
    });
    afterAll(async () => {
      await client.call("close", { session });
      client.close();
    });

    test("run reports its events, and vars arrive as they were given", async () => {
      const fields = { task: REGISTER, url: `${site.url}/intake`, vars: { first_name: "Zoë", id: "00700701" } };
      const { value, events } = await client.attempt("run", { session, fields, options: { onEvent: "$collect" } });
      expect(value).toMatchObject({ status: "succeeded", sessionId: session, usage: { modelCalls: 0 } });
      expect(events!.map(({ id }) => id)).toEqual(events!.map((_, index) => index + 1));
      expect(events!.at(-1).event).toBe("run.finished");
      expect(site.received.intakes.splice(0)).toMatchObject([{ firstName: "Zoë", medicalId: "00700701" }]);
      expect((await client.call("runs.steps", { args: [value.id] })).length).toBeGreaterThan(5);
    });

    test("a typed schema goes out as JSON Schema, and its own rules are applied to the result", async () => {
      const fields = { task: "Report a medicine's stock", url: prices, schema: "$Medicine", learn: false };
      const report = (result: object, evidence: string) =>
        model.play({
          decision: [decide({ type: "done", result, evidence: [evidence] })],
          verdict: [{ ok: true, reason: "Shown." }],
        });
      report({ name: "Aciclovir", stock: 31 }, "Aciclovir");
      expect((await client.call("run", { session, fields })).result).toEqual({ name: "Aciclovir", stock: 31 });
      expect(model.calls[0]!.raw).toContain("stock");
      report({ name: "Allopurinol", stock: 84 }, "Allopurinol");
      expect((await client.attempt("run", { session, fields })).error).toMatchObject({
        name: "RunError",
        code: "invalid_result",
      });
    });

    test("each kind of failure has its own error", async () => {
      const errorOf = async (...call: Parameters<typeof client.attempt>) => (await client.attempt(...call)).error;
      const absent = { type: "click", target: { name: "Absent" }, timeoutMs: 0 };
      expect(await errorOf("run", { session, fields: { actions: [absent] } })).toMatchObject({
        name: "RunError",
        code: "target_not_found",
        run: { status: "failed" },
      });
      expect(await errorOf("act", { session, args: [[{ type: "read" }, absent]] })).toMatchObject({
        name: "ActionError",
        index: 1,
      });
      expect(await errorOf("run", { fields: { task: "Click {{it}}" } })).toMatchObject({
        name: "ApiError",
        status: 400,
        code: "invalid_request",
      });
      expect(await errorOf("runs.get", { args: ["../keys"] })).toMatchObject({ name: "ApiError", status: 404 });
      expect(await errorOf("runs.list", { apiKey: "wrong" })).toMatchObject({ status: 401, code: "unauthorized" });
      using proxy = await startFaultyProxy(server.origin, ["lose-answer"]);
      expect(await errorOf("runs.list", { url: proxy.url, retries: 0 })).toMatchObject({ name: "ConnectionError" });
    });

    test("a session acts, looks and keeps files", async () => {
      const { snapshot } = await client.call("act", {
        session,
        args: [[{ type: "goto", url: prices }]],
        fields: { snapshot: "page" },
      });
      expect(snapshot.text).toContain("Aciclovir");
      expect((await client.call("snapshot", { session, fields: { full: true } })).url).toBe(prices);
      await client.call("upload", { session, args: [{ $file: ["a #1 é.txt", "Olá"] }] });
      expect(await client.call("download", { session, args: ["a #1 é.txt"] })).toBe("Olá");
      const upload = await client.call("files.upload", { args: [{ $file: ["b & c.txt", "Hi"] }] });
      expect(upload.name).toBe("b & c.txt");
      expect(await client.call("files.download", { args: [upload] })).toBe("Hi");
    });

    test("leaving its scope closes a session, and its token", async () => {
      const { id, token } = await client.call("sessions.create");
      expect((await client.call("sessions.get", { args: [id], apiKey: token })).id).toBe(id);
      await client.call("dispose", { session: id });
      await client.call("dispose", { session: id });
      expect((await client.attempt("sessions.get", { args: [id], apiKey: token })).error.status).toBe(401);
    });

    test("a waiting run can be answered, and a running one stopped", async () => {
      const actions = [{ type: "click", target: { name: "Pharmacy" } }];
      const { id } = await client.call("runs.create", { fields: { actions, sessionId: session, approve: "all" } });
      let run: any;
      while (!run?.waiting) run = await client.call("runs.get", { args: [id] });
      await client.call("runs.answer", { args: [id], fields: { id: run.waiting.id, approve: true } });
      expect((await client.call("runs.wait", { args: [id] })).status).toBe("succeeded");
      const slow = await client.call("runs.create", { fields: { task: "Wait 50 seconds", sessionId: session } });
      await client.call("runs.stop", { args: [slow.id] });
      expect((await client.call("runs.wait", { args: [slow.id] })).status).toBe("stopped");
    });

    test("a run whose answer was lost is created once", async () => {
      const count = async () => (await client.call("runs.list", { fields: { sessionId: session } })).data.length;
      const before = await count();
      using proxy = await startFaultyProxy(server.origin, ["lose-answer", "bad-gateway"]);
      await client.call("run", { session, url: proxy.url, fields: { task: "Read the page" } });
      expect(await count()).toBe(before + 1);
    });

    test("actions are sent again after a 429, but never after a lost answer", async () => {
      using proxy = await startFaultyProxy(server.origin, ["busy", "lose-answer"]);
      const { error } = await client.attempt("act", { session, url: proxy.url, args: [[{ type: "read" }]] });
      expect(error.name).toBe("ConnectionError");
      expect(proxy.requests).toHaveLength(2);
    });

    test("events resume after a cut with no gap or repeat", async () => {
      const whole = await client.call("runs.events", { args: [finishedRun] });
      using proxy = await startFaultyProxy(server.origin, ["cut-stream"]);
      const resumed = await client.call("runs.events", { args: [finishedRun], url: proxy.url });
      expect(resumed.map(({ id }: any) => id)).toEqual(whole.map(({ id }: any) => id));
      expect(proxy.requests.map(({ headers }) => headers["last-event-id"])).toEqual([undefined, "2"]);
      expect(await client.call("runs.events", { args: [finishedRun], fields: { after: whole.length } })).toEqual([]);
    });

    test("a job takes a file or a list, and gives its results in order", async () => {
      const job = { task: REGISTER, url: `${site.url}/intake`, sessionId: session };
      const itemsFile = { $file: ["rows.csv", "first_name,id\nAna,00000001\nJosé,00000002\n"] };
      const { id } = await client.call("jobs.create", { fields: { ...job, itemsFile } });
      expect((await client.call("jobs.events", { args: [id] })).at(-1).data.counts.succeeded).toBe(2);
      expect(await client.call("jobs.results", { args: [id] })).toMatchObject([
        { vars: { id: "00000001" } },
        { vars: { id: "00000002" } },
      ]);
      expect(await client.call("jobs.export", { args: [id, "csv"] })).toContain("José");
      const listed = await client.call("jobs.create", {
        fields: { ...job, items: [{ first_name: "Mei", id: "00000003" }] },
      });
      expect((await client.call("jobs.wait", { args: [listed.id] })).status).toBe("succeeded");
      expect(site.received.intakes.splice(0)).toHaveLength(3);
    });

    test("request reaches any other route", async () => {
      expect(await client.call("request", { args: ["POST", "/keys", { name }] })).toMatchObject({ name });
    });
  });
}

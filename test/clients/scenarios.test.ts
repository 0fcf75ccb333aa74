import { afterAll, beforeAll, beforeEach, describe, expect, test } from "bun:test";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startDemoSite } from "../../src/demo/site.ts";
import { busy, PASSWORD, QUICK_ADD, startOfficeSite } from "../jobs/office-site.ts";
import { ROOT } from "../support/cli.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer, until } from "../support/server.ts";
import { driverCommands, startDriver } from "./drivers.ts";
import { startFaultyProxy } from "./faulty-proxy.ts";

const site = startDemoSite();
const office = startOfficeSite();
const model = startScriptedModel();
const server = await startServer(model.env);
const scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-clients-"));
await Bun.build({ entrypoints: [join(ROOT, "src/client/index.ts")], outdir: scratch.path, naming: "client.mjs" });
afterAll(async () => {
  for (const resource of [server, model, site, office]) await resource[Symbol.asyncDispose]();
  scratch.remove();
});

const prices = `${site.url}/medicines`;
const behindLogin = { task: QUICK_ADD, url: office.url, signIn: office.signIn, secrets: office.secrets() };
beforeEach(office.reset);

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
      expect(await client.close()).toBe(0);
    });

    test("run signs in and reports its events, and vars arrive as they were given", async () => {
      const fields = {
        ...behindLogin,
        task: QUICK_ADD.replace("{{name}}", "{{first_name}}"),
        vars: { first_name: "Zoë", code: "007" },
      };
      const { value, events } = await client.attempt("run", { session, fields, options: { onEvent: "$collect" } });
      expect(value).toMatchObject({ status: "succeeded", sessionId: session, usage: { modelCalls: 0 } });
      expect(events!.map(({ id }) => id)).toEqual(events!.map((_, index) => index + 1));
      expect(events!.at(-1).event).toBe("run.finished");
      expect(office.stored).toEqual([{ name: "Zoë", code: "007" }]);
      expect(office.passwords).toEqual([PASSWORD]);
      expect((await client.call("runs.steps", { args: [value.id] })).length).toBeGreaterThan(4);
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
      const actions = [{ type: "goto", url: prices }];
      const { id } = await client.call("runs.create", { fields: { actions, sessionId: session, approve: "all" } });
      const { id: question } = await until(async () => (await client.call("runs.get", { args: [id] })).waiting);
      await client.call("runs.answer", { args: [id], fields: { id: question, approve: true } });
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

    test("a job takes a file, gives its results in order, and its rows can be marked and retried", async () => {
      office.needsLogin = false;
      office.before = ({ data }) => data.name === "José" && busy(500);
      const itemsFile = { $file: ["rows.csv", "name,code\nAna,001\nJosé,002\n"] };
      const fields = { task: QUICK_ADD, url: office.url, sessionId: session, itemsFile };
      expect(await client.call("jobs.preview", { fields })).toMatchObject({ total: 2, model: "never" });
      const { id } = await client.call("jobs.create", { fields });
      expect((await client.call("jobs.events", { args: [id] })).at(-1).data.counts).toMatchObject({
        succeeded: 1,
        failed: 1,
      });
      expect(await client.call("jobs.results", { args: [id] })).toMatchObject([
        { vars: { code: "001" }, arrived: "yes" },
        { vars: { code: "002" }, arrived: "maybe" },
      ]);
      expect(await client.call("jobs.export", { args: [id, "csv"] })).toContain("José");

      const retry = { args: [id], fields: { items: [{ index: 1, vars: { name: "Jo" } }] } };
      expect((await client.attempt("jobs.retry", retry)).error).toMatchObject({ status: 409 });
      await client.call("jobs.mark", { args: [id, 1], fields: { arrived: false } });
      await client.call("jobs.retry", retry);
      expect((await client.call("jobs.wait", { args: [id] })).status).toBe("succeeded");
      expect(office.sorted().map(({ name }) => name)).toEqual(["Ana", "Jo"]);
    });

    test("a dry run of a list can be paused and resumed, and sends nothing", async () => {
      office.needsLogin = false;
      const gate = Promise.withResolvers<void>();
      office.before = () => gate.promise;
      const items = [{ name: "Mei", code: "003" }];
      const { id } = await client.call("jobs.create", {
        fields: { task: QUICK_ADD, url: office.url, sessionId: session, items, dryRun: true },
      });
      expect((await client.call("jobs.pause", { args: [id] })).status).toBe("paused");
      expect((await client.call("jobs.resume", { args: [id] })).status).toMatch(/queued|running/);
      gate.resolve();
      expect(await client.call("jobs.wait", { args: [id] })).toMatchObject({ status: "succeeded", dryRun: true });
      expect(office.stored).toEqual([]);
    });

    test("request reaches any other route", async () => {
      expect(await client.call("request", { args: ["POST", "/keys", { name }] })).toMatchObject({ name });
    });
  });
}

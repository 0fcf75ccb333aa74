import { afterAll, expect, test } from "bun:test";
import { createHmac } from "node:crypto";
import { startServer, until } from "../support/server.ts";

const posts: { path: string; headers: Headers; body: string }[] = [];
const postsTo = (path: string) => posts.filter((post) => post.path === path);
const receiver = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const path = new URL(request.url).pathname;
    posts.push({ path, headers: request.headers, body: await request.text() });
    if (path === "/moved") return Response.redirect("/elsewhere", 307);
    return new Response(null, { status: path === "/gone" ? 410 : postsTo(path).length === 1 ? 500 : 200 });
  },
});
const server = await startServer({ ALLOW_PRIVATE_HOSTS: `127.0.0.1:${receiver.port}` });
afterAll(() => Promise.all([server.close(), receiver.stop(true)]));

const actions = [{ type: "wait", ms: 0 }];

test("a webhook is signed with its tenant's secret, and tried again under the same id", async () => {
  const { key, webhookSecret } = await server.post("/keys", { name: "Clinic" });
  const tell = (path: string) => server.run({ actions, webhook: receiver.url.origin + path }, { as: key });
  await Promise.all([tell("/gone"), tell("/moved")]);
  const run = await tell("/flaky");
  await until(() => postsTo("/flaky").length === 2 && postsTo("/moved").length > 1);

  const [first, { headers, body }] = postsTo("/flaky");
  expect(headers.get("webhook-id")).toBe(first.headers.get("webhook-id"));
  const signed = `${headers.get("webhook-id")}.${headers.get("webhook-timestamp")}.${body}`;
  const mac = createHmac("sha256", Buffer.from(webhookSecret.replace("whsec_", ""), "base64")).update(signed);
  expect(headers.get("webhook-signature")).toBe(`v1,${mac.digest("base64")}`);
  expect(JSON.parse(body)).toMatchObject({ type: "run.finished", data: { id: run.id, status: "succeeded" } });
  expect([postsTo("/gone").length, postsTo("/elsewhere").length]).toEqual([1, 0]);
});

test("a job tells of its own end, and not of its items'", async () => {
  const job = await server.post("/jobs", { actions, items: [{}, {}], webhook: `${receiver.url}job` });
  const { body } = await until(() => postsTo("/job")[0]);
  expect(JSON.parse(body)).toMatchObject({ type: "job.finished", data: { id: job.id, counts: { succeeded: 2 } } });
});

test("a webhook to a private address that is not allowed is refused", async () => {
  const body = { actions, items: [{}], webhook: `http://localhost:${receiver.port}/refused` };
  expect((await server.call("POST", "/jobs", { body })).body.error.code).toBe("blocked_url");
});

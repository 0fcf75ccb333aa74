import { expect, setSystemTime, test } from "bun:test";
import { startServer, until } from "../support/server.ts";
import { startSite } from "./site.ts";

test("work whose session expires says so, and a job is retried under that session's rules or in another", async () => {
  using site = startSite();
  await using server = await startServer({ SESSION_TTL_MS: "60000" });
  const { id: sessionId } = await server.post("/sessions", { allowedDomains: ["127.0.0.1"] });
  const gate = site.gate();
  const items = [{ url: gate.action.url }, { url: `${site.url.replace("127.0.0.1", "localhost")}/form` }];
  const { id } = await server.post("/jobs", {
    actions: [{ type: "goto", url: "{{url}}" }],
    items,
    sessionId,
    concurrency: 1,
  });
  const run = await server.post("/runs", { actions: site.whoami, sessionId });
  await until(gate.isReached);
  // Revoking any key sweeps the expired sessions at once.
  const spare = await server.post("/keys", { name: "spare" });
  setSystemTime(Date.now() + 60_000);
  await server.call("DELETE", `/keys/${spare.id}`).finally(() => setSystemTime());
  for (const path of [`/jobs/${id}`, `/runs/${run.id}`]) {
    expect(await server.get(`${path}?wait=true`)).toMatchObject({
      status: "failed",
      error: { reason: "session_expired" },
    });
  }

  gate.open();
  expect(await server.post(`/jobs/${id}/retry?wait=true`)).toMatchObject({
    sessionId: null,
    counts: { succeeded: 1, failed: 1 },
  });
  expect((await server.get(`/jobs/${id}/results`)).data[1].error.code).toBe("blocked_url");
  const next = await server.post("/sessions");
  expect(await server.post(`/jobs/${id}/retry?wait=true`, { sessionId: next.id })).toMatchObject({
    status: "succeeded",
    sessionId: next.id,
  });
});

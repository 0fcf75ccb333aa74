import { afterAll, beforeAll } from "bun:test";
import { type Script, type ScriptedModel, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";

export const click = (name: string, more = {}) => ({ type: "click", target: { name }, ...more });
export const fill = (name: string, value: string) => ({ type: "fill", target: { name }, value });
export const done = (result: unknown, ...evidence: string[]) => ({ type: "done", result, evidence });
export const giveUp = { type: "give_up", reason: "It cannot be done" };

export const html = (body: string, status = 200) =>
  new Response(`<!doctype html>${body}`, { status, headers: { "content-type": "text/html; charset=utf-8" } });

/** A form that posts `name` by script, and shows "Saved" whatever the answer. */
export const optimisticForm = (to: string, also = "") => `<h1>Profile</h1><label>Name <input id=n></label>
  <button onclick="${also}; fetch('${to}', {method: 'POST', body: n.value}).catch(() => {}); out.textContent = 'Saved'">Save</button>
  <p id=out></p>`;

/** One server and one scripted model for a test file. */
export function agentUnderTest(env: () => Record<string, string> = () => ({})) {
  const model: ScriptedModel = startScriptedModel();
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer({ ...model.env, ...env() });
  });
  afterAll(async () => {
    await server[Symbol.asyncDispose]();
    await model[Symbol.asyncDispose]();
  });
  let sessionId: string | undefined;
  return {
    model,
    server: () => server,
    /** Runs share one session, and so one Chrome, unless they name or set up another. */
    async run(body: Record<string, unknown>, script: Script = {}) {
      model.play(script);
      const isOwn = "session" in body || "sessionId" in body;
      if (!isOwn) {
        sessionId ??= (await server.call("POST", "/sessions", { body: {} })).body.id;
        await server.call("DELETE", `/sessions/${sessionId}/messages`);
      }
      return server.run({ learn: false, screenshots: "off", ...(!isOwn && { sessionId }), ...body });
    },
    /** Starts a run and leaves it going. */
    async start(body: Record<string, unknown>, script: Script = {}): Promise<string> {
      model.play(script);
      return (await server.call("POST", "/runs", { body: { learn: false, ...body } })).body.id;
    },
    async until(id: string, isReady: (run: any) => boolean) {
      for (;;) {
        const { body } = await server.call("GET", `/runs/${id}`);
        if (isReady(body) || body.endedAt) return body;
        await Bun.sleep(20);
      }
    },
    steps: async (run: { id: string }) => (await server.call("GET", `/runs/${run.id}/steps?limit=200`)).body.data,
    events: (run: { id: string }) => Array.fromAsync(server.events(`/runs/${run.id}/events`)),
    calls: (name: string) => model.calls.filter((call) => call.name === name),
  };
}

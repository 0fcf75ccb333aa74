// What a run's checks cost: one form sent in one session as bare actions, as literal steps, and by a recipe.
//   bun bench/checks.ts [rounds]
import { deepStrictEqual } from "node:assert";
import { LITERAL, LOOSE, people, registering, startFormSite } from "../test/jobs/form-site.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { spawnServer } from "../test/support/server.ts";

const STEPS = 4;
const rounds = Number(Bun.argv[2] ?? 40);

await using site = startFormSite();
await using model = startScriptedModel({ decision: [registering()] });
await using server = await spawnServer({ ...model.env, LOG_LEVEL: "warn" });
const { id: sessionId } = await server.post("/sessions");

async function asRun(task: string, vars: object): Promise<void> {
  const run = await server.run({ task, url: site.url, vars, sessionId, screenshots: "off" });
  deepStrictEqual(run.status, "succeeded");
}

const WAYS = {
  "bare actions": ({ name, code }) =>
    server.post(`/sessions/${sessionId}/actions`, {
      actions: [
        { type: "goto", url: site.url },
        { type: "fill", target: { name: "Name" }, value: name },
        { type: "fill", target: { name: "Code" }, value: code },
        { type: "click", target: { name: "Send" } },
      ],
    }),
  "literal steps": (vars) => asRun(LITERAL, vars),
  "a recipe": (vars) => asRun(LOOSE, vars),
};

await asRun(LOOSE, { name: "Ana Silva", code: "99999" });
const learningCalls = model.calls.length;
const times = Object.keys(WAYS).map((): number[] => []);
for (const person of people(rounds)) {
  for (const [at, send] of Object.values(WAYS).entries()) {
    const began = performance.now();
    await send(person);
    times[at].push(performance.now() - began);
  }
}
deepStrictEqual([site.received.length, model.calls.length], [1 + rounds * times.length, learningCalls]);

const medians = times.map((each) => each.toSorted((a, b) => a - b)[each.length >> 1]);
for (const [at, name] of Object.keys(WAYS).entries()) {
  console.log(`${name}: ${medians[at].toFixed(1)} ms, ${((medians[at] - medians[0]) / STEPS).toFixed(1)} more a step`);
}

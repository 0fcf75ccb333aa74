import { z } from "zod";
import { createLog } from "../../src/base/log.ts";
import { readSettings } from "../../src/base/settings.ts";
import { actionSchema } from "../../src/contract/actions.ts";
import { createModels } from "../../src/models/router.ts";
import { startModelWire } from "../support/model-wire.ts";

const done = z.strictObject({ type: z.literal("done"), result: z.unknown().optional() });
const decision = z.object({
  thought: z.string(),
  plan: z.array(z.string()).optional(),
  actions: z.array(z.union([actionSchema, done])),
});
const lean = z.object({
  thought: z.string(),
  plan: z.array(z.string()).max(9).optional(),
  actions: z.array(
    z.union([
      z.object({ type: z.literal("click"), target: z.object({ name: z.string(), nth: z.int().optional() }) }),
      done,
    ]),
  ),
});

export const REPLY = { thought: 'Say "hi" 😀\nnow', actions: [{ type: "done", result: "ok" }] };
export const PICTURE = { bytes: new Uint8Array([1, 2, 3]), type: "image/png" };
export const settingsWith = (values) => readSettings({ LOG_LEVEL: "silent", ...values }, {});

/** Models on a wire server that gives `answers` in turn, the last for ever. A function among them is called. */
export function modelsAnswering(providers, answers, { settings: more = {}, backoffMs = [20, 40, 80, 200] } = {}) {
  const wire = startModelWire((call) => {
    const answer = answers[Math.min(wire.calls.length, answers.length) - 1];
    return typeof answer === "function" ? answer(call) : answer;
  });
  const settings = settingsWith(Object.assign({}, ...[providers].flat().map((name) => wire.settings[name]), more));
  const logged = [];
  const log = createLog({ ...settings, LOG_LEVEL: "warn" }, { write: (line) => logged.push(line) });
  const models = createModels(settings, log, backoffMs);
  const billed = [];
  const ask = (request = {}) =>
    models.ask({
      name: "decision",
      tier: "strong",
      reply: decision,
      jsonSchema: z.toJSONSchema(lean),
      prompt: ({ tokens }) => ({ system: "Decide.", user: "word ".repeat(tokens - 5) }),
      signal: new AbortController().signal,
      onCall: (call) => billed.push(call),
      ...request,
    });
  return {
    ...wire,
    settings,
    models,
    billed,
    logged,
    ask,
    failure: (request?) => ask(request).catch((error) => error),
  };
}

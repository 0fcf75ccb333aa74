import { z } from "zod";
import { parseJson } from "../../base/json.ts";
import { mapStrings } from "../../base/templates.ts";
import { type RunContext, withVars } from "../context.ts";
import { heldData } from "../trace.ts";
import { verify } from "../verifier/verify.ts";
import { answer, defineTool, StepFailure } from "./tool.ts";

/** What the model copied from a page stays as it is, braces and all. */
function withVarsUnlessCopied<Data>(run: RunContext, data: Data): Data {
  const isCopied = (text: string): boolean => run.trace.pages.some((page) => page.text.includes(text));
  return mapStrings(data, (text) => (text.includes("{{") && !isCopied(text) ? withVars(run, text) : text));
}

/** Models leave out data that a tool already holds, and some providers can give JSON only as a string. */
async function resultOf(run: RunContext, given: unknown): Promise<unknown> {
  const held = heldData(run.trace);
  if (given === undefined || given === null) return held ?? null;
  const result = withVarsUnlessCopied(run, given);
  if (typeof result !== "string") return result;
  for (const candidate of [result, parseJson(result), held]) {
    if (candidate !== undefined && !(await run.misfit(candidate))) return candidate ?? result;
  }
  return result;
}

export const doneTool = defineTool({
  type: "done",
  traits: { specialist: "verifier", onlyLooks: true },
  description: "evidence: short exact quotes of the site, new since your submit. result defaults to the last data",
  fields: {
    result: z.unknown().optional(),
    evidence: z.preprocess((given) => (typeof given === "string" ? [given] : given), z.array(z.string()).optional()),
  },
  async perform({ result, evidence = [] }, { run, options: { by, verifyOptions = {} } }) {
    const claim = { result: await resultOf(run, result), evidence: withVarsUnlessCopied(run, evidence) };
    const verified = await verify(run, claim, verifyOptions, by === "recipe");
    const { error } = verified.outcome;
    return error ? { result: { ok: false, error } } : { result: { ok: true }, accepted: verified };
  },
});

export const giveUpTool = defineTool({
  type: "give_up",
  traits: { specialist: "verifier", onlyLooks: true },
  description: "if it cannot be done",
  fields: { reason: z.string().optional() },
  aliases: { reason: ["message", "result", "text", "why"] },
  perform({ reason }) {
    throw new StepFailure("gave_up", `The agent gave up: ${reason?.replace(/\.$/, "") || "it gave no reason"}.`);
  },
});

export const askTool = defineTool({
  type: "ask",
  traits: { specialist: "conversation", onlyLooks: true, answers: "other", untraceable: true },
  description: "the user, if neither task nor page can tell",
  fields: { question: z.string().min(1) },
  aliases: { question: ["message", "text", "prompt", "query"] },
  async perform({ question }, { run }) {
    const { text } = await run.host.ask({ kind: "question", message: withVars(run, question) });
    if (!text) throw new StepFailure("approval_denied", "The user gave no answer.");
    return answer(text);
  },
});

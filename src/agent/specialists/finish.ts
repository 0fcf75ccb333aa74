import { z } from "zod";
import { LegworkError } from "../../base/errors.ts";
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

function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

/** Models leave out data that a tool already holds, and some providers can give JSON only as a string. */
function resultOf(run: RunContext, given: unknown): unknown {
  const held = heldData(run.trace);
  if (given === undefined || given === null) return held ?? null;
  const result = withVarsUnlessCopied(run, given);
  const candidates = typeof result === "string" ? [result, parsed(result), held] : [result];
  return candidates.find((candidate) => candidate !== undefined && !run.misfit(candidate)) ?? result;
}

export const doneTool = defineTool({
  type: "done",
  specialist: "verifier",
  description:
    "End the task. evidence: short exact quotes of the site's own text that prove it (after a submit, text that was not there before). Without result, the latest extracted or computed data is returned.",
  fields: {
    result: z.unknown().optional(),
    evidence: z.preprocess((given) => (typeof given === "string" ? [given] : given), z.array(z.string()).optional()),
  },
  onlyLooks: true,
  async perform({ result, evidence = [] }, { run }) {
    const outcome = await verify(run, { result: resultOf(run, result), evidence: withVarsUnlessCopied(run, evidence) });
    return outcome.error
      ? { result: { ok: false, error: outcome.error } }
      : { result: { ok: true }, accepted: outcome };
  },
});

export const giveUpTool = defineTool({
  type: "give_up",
  specialist: "verifier",
  description: "End a task that cannot be done, and say why.",
  fields: { reason: z.string().optional() },
  aliases: { reason: ["message", "result", "text", "why"] },
  onlyLooks: true,
  perform({ reason }) {
    throw new LegworkError("gave_up", `The agent gave up: ${reason?.replace(/\.$/, "") || "it gave no reason"}.`);
  },
});

export const askTool = defineTool({
  type: "ask",
  specialist: "conversation",
  description: "Ask the user for something that neither the task nor the page can tell you.",
  fields: { question: z.string().min(1) },
  aliases: { question: ["message", "text", "prompt", "query"] },
  onlyLooks: true,
  async perform({ question }, { run }) {
    const { text } = await run.host.ask({ kind: "question", message: withVars(run, question) });
    if (!text) throw new StepFailure("approval_denied", "The user gave no answer.");
    return answer(text);
  },
});

import type { z } from "zod";
import { messageOf } from "../base/errors.ts";
import type { JsonSchema } from "./schema/nodes.ts";
import { restore } from "./schema/restore.ts";

const MAX_ISSUES_NAMED = 3;
const THOUGHT = /"thought"\s*:\s*"((?:[^"\\\p{Cc}]|\\u[\da-fA-F]{4}|\\["\\/bfnrt])*)/u;

/** Servers that do not constrain decoding let a model wrap its JSON in reasoning, prose or a code fence. */
function jsonIn(text: string): unknown {
  // Some chat templates open the tag themselves, so that only its end is in the reply.
  const answer = text.trimStart().startsWith("{") ? text : text.replace(/^.*?<\/think>/s, "");
  const start = answer.indexOf("{");
  return JSON.parse(start < 0 ? answer : answer.slice(start, answer.lastIndexOf("}") + 1));
}

export function readReply<Reply>(
  text: string,
  schema: JsonSchema,
  check: z.ZodType<Reply>,
): { reply: Reply } | { problem: string } {
  let json: unknown;
  try {
    json = restore(jsonIn(text), schema);
  } catch (error) {
    return { problem: `it is not valid JSON (${messageOf(error)})` };
  }
  const checked = check.safeParse(json);
  if (checked.success) return { reply: checked.data };
  const issues = checked.error.issues.slice(0, MAX_ISSUES_NAMED);
  return { problem: issues.map(({ path, message }) => `${path.join(".") || "the reply"}: ${message}`).join("; ") };
}

/** Takes a reply piece by piece, and hands on what each piece adds to its `thought`. */
export function followThought(onThought: (text: string) => void): (piece: string) => void {
  let received = "";
  let passed = 0;
  return (piece) => {
    received += piece;
    const thought: string = JSON.parse(`"${received.match(THOUGHT)?.[1] ?? ""}"`);
    const whole = thought.isWellFormed() ? thought.length : thought.length - 1;
    if (whole <= passed) return;
    onThought(thought.slice(passed, whole));
    passed = whole;
  };
}

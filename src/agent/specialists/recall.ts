import { z } from "zod";
import { withVars } from "../context.ts";
import { passageText } from "../memory.ts";
import { answer, defineTool } from "./tool.ts";

const PASSAGES = 5;

export const recallTool = defineTool({
  type: "recall",
  traits: { specialist: "memory", onlyLooks: true, informs: true, answers: "other" },
  description: "search earlier pages",
  fields: { query: z.string().min(1) },
  aliases: { query: ["text", "what", "question", "q"] },
  isOffered: ({ trace }) => new Set(trace.pages.map(({ url }) => url)).size > 1 || trace.steps.length > 1,
  async perform({ query }, { run }) {
    const passages = await run.memory.recall(withVars(run, query), PASSAGES);
    return answer(passages.map(passageText).join("\n") || "Nothing was found.");
  },
});

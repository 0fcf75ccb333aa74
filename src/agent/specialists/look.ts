import { canSee } from "../context.ts";
import { defineTool } from "./tool.ts";

/** The planner attaches the picture to the turn that follows. */
export const lookTool = defineTool({
  type: "look",
  traits: { specialist: "analysis", onlyLooks: true, informs: true },
  description: "get a screenshot, and actions by pixel",
  fields: {},
  isOffered: (run) => run.request.mode !== "vision" && canSee(run),
  perform: async () => ({ result: { ok: true } }),
});

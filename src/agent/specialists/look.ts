import { canSee } from "../context.ts";
import { defineTool } from "./tool.ts";

/** The planner attaches the picture to the turn that follows. */
export const lookTool = defineTool({
  type: "look",
  specialist: "analysis",
  description: "Get a screenshot with the next turn, when shapes, colours or positions matter.",
  fields: {},
  onlyLooks: true,
  isOffered: (run) => run.request.mode !== "vision" && canSee(run),
  perform: async () => ({ result: { ok: true } }),
});

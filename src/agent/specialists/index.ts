import { fetchTool } from "./api.ts";
import { browserTools } from "./browser.ts";
import { computeTool } from "./data.ts";
import { extractTool } from "./extract.ts";
import { fanOutTool } from "./fan-out.ts";
import { askTool, doneTool, giveUpTool } from "./finish.ts";
import { lookTool } from "./look.ts";
import { recallTool } from "./recall.ts";
import { searchTool } from "./search.ts";
import type { Tool } from "./tool.ts";
import { fileTool, terminalTool } from "./workspace.ts";

/** Every action that a run can take, in the order in which a model is told of them. */
export const tools: ReadonlyMap<string, Tool> = new Map(
  [
    ...browserTools,
    lookTool,
    extractTool,
    fanOutTool,
    computeTool,
    searchTool,
    fetchTool,
    terminalTool,
    fileTool,
    recallTool,
    askTool,
    doneTool,
    giveUpTool,
  ].map((tool) => [tool.type, tool]),
);

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { version } from "../../../package.json";
import { messageOf } from "../../base/errors.ts";
import { type Legwork, LegworkError } from "../../client/index.ts";
import { leanSchema } from "./action-input.ts";
import type { BrowserSlot } from "./browser-slot.ts";
import { textResult, tools } from "./tools.ts";

const listing = tools.map(({ name, description, input, readOnly }) => ({
  name,
  description,
  inputSchema: leanSchema(input),
  ...(readOnly && { annotations: { readOnlyHint: true } }),
}));

function explain(error: unknown): string {
  if (error instanceof z.ZodError) return `invalid_request: ${z.prettifyError(error)}`;
  return error instanceof LegworkError ? `${error.code}: ${error.message}` : messageOf(error);
}

/** The SDK's low-level server, since only that lets the listed schemas be leaner than those that check the input. */
export function createMcpServer(legwork: Legwork, slot: BrowserSlot): Server {
  const server = new Server({ name: "legwork", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listing }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    const progressToken = params._meta?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      steps += 1;
      // A client that has gone away misses nothing that the result would not tell it.
      sendNotification({ method: "notifications/progress", params: { progressToken, progress: steps, message } }).catch(
        () => {},
      );
    };
    try {
      return await tool.call(params.arguments ?? {}, { legwork, session: await slot.open(), signal, progress });
    } catch (error) {
      return textResult(explain(error), true);
    }
  });
  return server;
}

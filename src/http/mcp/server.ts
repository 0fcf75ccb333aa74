import { ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { version } from "../../../package.json";
import { messageOf } from "../../base/errors.ts";
import { type Legwork, LegworkError } from "../../client/index.ts";
import { leanSchema } from "./action-input.ts";
import type { BrowserSlot } from "./browser-slot.ts";
import { textResult } from "./tool.ts";
import { tools } from "./tools.ts";

const listing: Tool[] = tools.map(({ name, description, input, readOnly }) => ({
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
  server.setRequestHandler("tools/list", () => ({ tools: listing }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify } }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    const progressToken = params._meta?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      steps += 1;
      // A client that has gone away misses nothing that the result would not tell it.
      notify({ method: "notifications/progress", params: { progressToken, progress: steps, message } }).catch(() => {});
    };
    try {
      return await tool.call(params.arguments ?? {}, { legwork, slot, signal, progress });
    } catch (error) {
      return textResult(explain(error), true);
    }
  });
  return server;
}

import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Legwork } from "../../client/index.ts";
import { BrowserSlot } from "./browser-slot.ts";
import { createMcpServer } from "./server.ts";

/** Speaks MCP on stdin and stdout until it is disposed of, which also closes its browser. */
export async function serveMcpOnStdio(legwork: Legwork): Promise<AsyncDisposable> {
  const slot = new BrowserSlot(legwork);
  const server = createMcpServer(legwork, slot);
  await server.connect(new StdioServerTransport());
  return {
    async [Symbol.asyncDispose]() {
      await server.close();
      await slot.close();
    },
  };
}

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Legwork } from "../../client/index.ts";
import { BrowserSlot } from "./browser-slot.ts";
import { createMcpServer } from "./server.ts";

/** Speaks MCP on stdin and stdout until it is disposed of, which also closes its browser. */
export function serveMcpOnStdio(legwork: Legwork): AsyncDisposable {
  const slot = new BrowserSlot(legwork);
  const served = serveStdio(() => createMcpServer(legwork, slot));
  return {
    async [Symbol.asyncDispose]() {
      await served.close();
      await slot.close();
    },
  };
}

import { once } from "node:events";
import { type ConnectFlags, connect } from "./connect.ts";
import { dropForeignEnv } from "./foreign-env.ts";
import type { Product } from "./product.ts";
import { aborted, interruption } from "./signals.ts";
import { say } from "./terminal.ts";

export async function mcp(product: Product, flags: ConnectFlags): Promise<void> {
  const interrupted = interruption();
  if (dropForeignEnv().length > 0) {
    say("This folder's .env is not Legwork's, so it is ignored. To use one, start Bun with --env-file.");
  }
  await using connection = await connect(product, flags, []);
  const hungUp = once(process.stdin, "end");
  await using _server = await product.serveMcpOnStdio(connection.legwork);
  await Promise.race([hungUp, aborted(interrupted)]);
}

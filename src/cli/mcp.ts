import { once } from "node:events";
import { type ConnectFlags, connect } from "./connect.ts";
import type { Product } from "./product.ts";
import { aborted, interruption } from "./signals.ts";

export async function mcp(product: Product, flags: ConnectFlags): Promise<void> {
  const interrupted = interruption();
  await using connection = await connect(product, flags, []);
  const hungUp = once(process.stdin, "end");
  await using _server = await product.serveMcpOnStdio(connection.legwork);
  await Promise.race([hungUp, aborted(interrupted)]);
}

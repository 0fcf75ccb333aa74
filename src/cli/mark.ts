import { type ConnectFlags, connect } from "./connect.ts";
import type { Product } from "./product.ts";
import { say } from "./terminal.ts";

export interface MarkFlags extends ConnectFlags {
  item: number[];
  arrived: "yes" | "no";
}

export async function mark(product: Product, id: string, flags: MarkFlags): Promise<void> {
  await using connection = await connect(product, flags, []);
  const arrived = flags.arrived === "yes";
  for (const index of flags.item) await connection.legwork.jobs.mark(id, index, { arrived });
  say(arrived ? "Marked as arrived." : `Marked as not arrived. To send again: legwork retry ${id}`);
}

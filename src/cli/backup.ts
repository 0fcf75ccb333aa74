import { readSettings } from "../base/settings.ts";
import type { Product } from "./product.ts";
import { say } from "./terminal.ts";

export async function backup(product: Product, folder: string): Promise<void> {
  await product.backUp(readSettings(), folder);
  say(`Backed up to ${folder}. Keep it private: it can hold the secret that opens saved logins.`);
}

export async function restore(product: Product, folder: string): Promise<void> {
  await product.restore(readSettings(), folder);
  say(
    "Restored. Work that was unfinished at the time of the backup goes on at the next start, even if it was finished since.",
  );
}

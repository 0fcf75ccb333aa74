import { readSettings } from "../base/settings.ts";
import type { Product } from "./product.ts";
import { say } from "./terminal.ts";

export async function backup(product: Product, folder: string): Promise<void> {
  await product.backUp(readSettings(), folder);
  say(`Backed up to ${folder}. Keep it private: it can hold the secret that opens saved logins.`);
}

export async function restore(product: Product, folder: string): Promise<void> {
  await product.restore(readSettings(), folder);
  say("Restored. Unfinished runs and jobs, and all schedules, are paused: the old server may have done them since.");
  say(
    "Start the server, check the sites, then resume them in the console's Keys view or with POST /api/v1/restore/resume.",
  );
}

import { createLog } from "../base/log.ts";
import { readSettings } from "../base/settings.ts";
import type { Product } from "./product.ts";
import { aborted, interruption } from "./signals.ts";
import { print } from "./terminal.ts";

export async function serve(product: Product): Promise<void> {
  const interrupted = interruption();
  const settings = readSettings();
  const log = createLog(settings);
  // Bun would otherwise exit, and take every tenant's runs with it.
  process.on("unhandledRejection", (err) => log.error({ err }, "Unexpected error"));
  await using site = product.startDemoSite({ record: false });
  const { host } = new URL(site.url);
  const withSite = {
    ALLOW_PRIVATE_HOSTS: [...settings.ALLOW_PRIVATE_HOSTS, host],
    NO_PROXY: [...settings.NO_PROXY, host],
  };
  const app = await product.startApp({ ...settings, ...withSite }, { log, sampleSite: site.url });
  log.info(`A sample site to try tasks on: SITE=${site.url}`);
  // On stdout, so that it stays out of the log.
  if (app.keyIsNew) await print(`\nYour API key, shown only this once. Keep it in .env:\nLEGWORK_API_KEY=${app.key}\n`);
  await aborted(interrupted);
  await app.close();
}

import { readSettings } from "../base/settings.ts";
import type { Product } from "./product.ts";
import { aborted, interruption } from "./signals.ts";
import { paint, say } from "./terminal.ts";

export async function serve(product: Product): Promise<void> {
  const interrupted = interruption();
  const settings = readSettings();
  await using site = product.startDemoSite({ record: false });
  const ALLOW_PRIVATE_HOSTS = [...settings.ALLOW_PRIVATE_HOSTS, new URL(site.url).host];
  const app = await product.startApp({ ...settings, ALLOW_PRIVATE_HOSTS }, { sampleSite: site.url });
  if (app.keyIsNew) {
    say(`\nYour API key, shown only this once: ${paint("bold", app.key ?? "")}`);
    say("Keep it, or choose your own with LEGWORK_API_KEY in .env.\n");
  }
  await aborted(interrupted);
  await app.close();
}

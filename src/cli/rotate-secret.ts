import { readSettings } from "../base/settings.ts";
import { plural } from "../client/describe.ts";
import type { Product } from "./product.ts";
import { say } from "./terminal.ts";

export const ROTATION_HELP = `
With no LEGWORK_SECRET set, this replaces the secret that is kept in DATA_DIR.
Otherwise set LEGWORK_SECRET to the new secret, and LEGWORK_PREVIOUS_SECRET to the old one.
A server that starts with both does the same by itself.`;

export async function rotateSecret(product: Product, { lost = false }: { lost?: boolean }): Promise<void> {
  const settings = readSettings();
  const values = plural(await product.rotateSecret(settings, { lost }), "value");
  if (lost)
    return say(`Discarded ${values}. Sessions and saved logins are gone, and each tenant has a new webhook secret.`);
  say(`Encrypted ${values} under the new secret. Backups made until now still need the old one.`);
  if (settings.LEGWORK_PREVIOUS_SECRET) say("Remove LEGWORK_PREVIOUS_SECRET from the settings.");
}

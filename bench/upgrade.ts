// Holds today's code to its two promises: programs written against commit dacb99d keep working, and its data opens.
//
//   bun bench/upgrade.ts [surface] [data] [clients]
//
// surface  compares that commit's OpenAPI document, MCP tools, metrics, flags, settings and client exports with today's
// data     has that commit's server fill a data folder, then reads, continues and restores it with today's
// clients  runs that commit's own client scenarios against today's server
//
// It prints each difference, and exits with 1 if there is one.
import { SetupError } from "./support/setup-error.ts";
import { checkClients } from "./upgrade/clients.ts";
import { checkData } from "./upgrade/data.ts";
import { installOldCode } from "./upgrade/old-code.ts";
import { checkSurface } from "./upgrade/surface.ts";

const PARTS = { surface: checkSurface, data: checkData, clients: checkClients };

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) throw new SetupError(`"${unknown}" is none of these: ${Object.keys(PARTS).join(", ")}`);

await installOldCode();
for (const [name, part] of Object.entries(PARTS)) {
  if (chosen.length === 0 || chosen.includes(name)) await part();
}

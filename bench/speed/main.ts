// Legwork beside its peers and bare CDP. With no names, every part runs: bun run bench [peers|profile|start|steps|tenfold|jobs]
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { requireChrome } from "../support/setup-error.ts";
import { agentSteps, startAndMemory, tenfold } from "./alone.ts";
import { profile } from "./profile.ts";
import { sideBySide } from "./side-by-side.ts";

const jobs = (): Promise<number> =>
  Bun.spawn([process.execPath, join(import.meta.dir, "../jobs.ts"), "pace"], { stdout: "inherit" }).exited;
const parts = { peers: sideBySide, profile, start: startAndMemory, steps: agentSteps, tenfold, jobs };

requireChrome();
console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Bun ${Bun.version}`);
for (const [name, measure] of Object.entries(parts)) {
  if (Bun.argv.length === 2 || Bun.argv.includes(name)) await measure();
}

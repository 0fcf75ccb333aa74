import { resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { createBubblewrap } from "./bubblewrap.ts";
import { createJustBash } from "./just-bash.ts";
import type { Sandbox } from "./sandbox.ts";

async function tryBubblewrap(dataDir: string): Promise<Sandbox> {
  const bwrap = Bun.which("bwrap");
  if (!bwrap) throw new Error("it is not installed");
  const sandbox = createBubblewrap(bwrap, [dataDir, process.cwd(), resolve(import.meta.dir, "../..")]);
  const { output } = await sandbox.run(new Map(), { script: "echo ready | cat" });
  if (output !== "ready\n") throw new Error(output.trim());
  return sandbox;
}

/** Bubblewrap if a command runs in it on this host, and otherwise just-bash. Never a bare shell. */
export function chooseSandbox(dataDir: string, log: Log): Promise<Sandbox> {
  return tryBubblewrap(dataDir).catch((error: unknown) => {
    log.warn(`Workspace commands run in just-bash, since bubblewrap cannot run here: ${messageOf(error)}`);
    return createJustBash();
  });
}

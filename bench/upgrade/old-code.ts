import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../test/support/cli.ts";
import type { spawnServer } from "../../test/support/server.ts";
import { SetupError } from "../support/setup-error.ts";
import { run, toolsDir } from "../support/tools.ts";

const COMMIT = "dacb99d";
export const OLD_ROOT = join(toolsDir, `legwork-${COMMIT}`);

export type Server = Awaited<ReturnType<typeof spawnServer>>;

export async function installOldCode(): Promise<void> {
  if (existsSync(join(OLD_ROOT, "installed"))) return;
  const archive = Bun.spawnSync(["git", "archive", COMMIT], { cwd: ROOT });
  if (!archive.success) throw new SetupError(`Commit ${COMMIT} is missing: use a clone with the whole history.`);
  mkdirSync(OLD_ROOT, { recursive: true });
  await new Bun.Archive(archive.stdout).extract(OLD_ROOT);
  run([process.execPath, "install", "--frozen-lockfile", "--ignore-scripts"], OLD_ROOT);
  await Bun.write(join(OLD_ROOT, "installed"), COMMIT);
}

export async function spawnOldServer(env: Record<string, string> = {}): Promise<Server> {
  const support = await import(join(OLD_ROOT, "test/support/server.ts"));
  return support.spawnServer(env);
}

/** Runs a command of the `legwork` in `root`, and gives what it printed. */
export function command(root: string, args: string[], env: Record<string, string> = {}): string {
  return run([process.execPath, "--no-env-file", join(root, "src/main.ts"), ...args], root, env);
}

// Programs that outlive the command that started them. Each leaves its id in its application's folder.
import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandOf } from "../../support/processes.ts";
import { SetupError } from "../../support/setup-error.ts";

const START_MS = 120_000;
const STOP_MS = 15_000;

interface Daemon {
  name: string;
  folder: string;
  /** It must mention `folder`: that is how the process is told from a later one with the same id. */
  command: string[];
  env?: Record<string, string>;
  isReady(): boolean | Promise<boolean>;
}

export async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { redirect: "manual" }).catch(() => undefined);
  return response !== undefined;
}

export async function startDaemon({ name, folder, command, env, isReady }: Daemon): Promise<void> {
  const logPath = join(folder, `${name}.log`);
  const log = openSync(logPath, "a");
  const [program = "", ...args] = command;
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: ["ignore", log, log],
    detached: true,
  });
  child.unref();
  closeSync(log);
  writeFileSync(join(folder, `${name}.pid`), `${child.pid}`);

  const deadline = Date.now() + START_MS;
  while (!(await isReady())) {
    const hasFailed = child.exitCode !== null || Date.now() > deadline;
    if (hasFailed) throw new SetupError(`${name} did not start: see ${logPath}`);
    await Bun.sleep(200);
  }
}

export function daemonsIn(folder: string): number[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".pid"))
    .map((name) => Number(readFileSync(join(folder, name), "utf8")))
    .filter((pid) => commandOf(pid).includes(folder));
}

export async function stopDaemons(folder: string): Promise<void> {
  // Each leads a process group, which holds its workers too.
  for (const pid of daemonsIn(folder)) process.kill(-pid, "SIGTERM");
  const deadline = Date.now() + STOP_MS;
  while (daemonsIn(folder).length > 0 && Date.now() < deadline) await Bun.sleep(100);
  for (const pid of daemonsIn(folder)) process.kill(-pid, "SIGKILL");
}

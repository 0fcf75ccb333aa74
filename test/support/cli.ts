import { join } from "node:path";

export const ROOT = join(import.meta.dir, "../..");
export const MAIN = join(ROOT, "src/main.ts");

/** Enough of the environment to find programs, and none of the developer's keys or settings. */
export function bareEnv(extra: Record<string, string> = {}): Record<string, string> {
  const { PATH = "", HOME = "", CHROME_PATH = "", CHROME_SANDBOX = "" } = process.env;
  return { PATH, HOME, CHROME_PATH, CHROME_SANDBOX, EMBEDDINGS: "off", ...extra };
}

export interface SpawnOptions {
  cwd: string;
  env?: Record<string, string>;
  stdin?: string;
}

export function start(command: string[], { cwd, env, stdin = "" }: SpawnOptions) {
  return Bun.spawn(command, { cwd, env: bareEnv(env), stdin: new Blob([stdin]), stdout: "pipe", stderr: "pipe" });
}

export async function finished(child: ReturnType<typeof start>) {
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, code };
}

export const exec = (command: string[], options: SpawnOptions) => finished(start(command, options));

export const legwork = (args: string[], options: SpawnOptions) => exec([process.execPath, MAIN, ...args], options);

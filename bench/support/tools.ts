import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { requireProgram, SetupError } from "./setup-error.ts";

/** What the benchmarks install stays here, outside the project's dependencies. */
export const toolsDir = join(import.meta.dir, "../../.tools/bench");

export function run(command: string[], cwd?: string, env: Record<string, string> = {}): string {
  requireProgram(command[0] ?? "");
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, { cwd, env: { ...process.env, ...env } });
  if (exitCode !== 0) throw new Error(`${command.join(" ")} failed: ${stderr.toString().slice(-600)}`);
  return stdout.toString();
}

/** Installs npm packages into a folder of their own, once, and gives its node_modules. */
export async function npmPackages(name: string, packages: string[]): Promise<string> {
  const folder = join(toolsDir, name);
  if (!existsSync(join(folder, "bun.lock"))) {
    await Bun.write(join(folder, "package.json"), "{}");
    run(["bun", "add", "--ignore-scripts", ...packages], folder);
  }
  return join(folder, "node_modules");
}

/** Installs Python packages into an environment of their own, once, and gives its `bin`. */
export async function pythonPackages(name: string, packages: string[]): Promise<string> {
  const folder = join(toolsDir, name);
  if (!existsSync(join(folder, "installed"))) {
    mkdirSync(toolsDir, { recursive: true });
    requireProgram("python3", "apt-get install python3 python3-venv");
    if (!Bun.spawnSync(["python3", "-m", "venv", folder]).success)
      throw new SetupError("Python's venv is missing: apt-get install python3-venv");
    run([join(folder, "bin/pip"), "install", "--quiet", ...packages]);
    await Bun.write(join(folder, "installed"), packages.join("\n"));
  }
  return join(folder, "bin");
}

/** Starts a server on a free loopback port and waits until it answers. */
export async function startProgram(
  command: (port: number) => string[],
  cwd?: string,
): Promise<Disposable & { url: string }> {
  const probe = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const port = Number(probe.port);
  await probe.stop(true);
  const words = command(port);
  requireProgram(words[0] ?? "");
  const program = Bun.spawn(words, { cwd, stdout: "ignore", stderr: "ignore" });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url, { redirect: "manual" }).catch(() => undefined))) {
    if (program.exitCode !== null) throw new Error(`${words[0]} did not start.`);
    await Bun.sleep(50);
  }
  return { url, [Symbol.dispose]: () => program.kill() };
}

import { existsSync } from "node:fs";

const isRoot = process.getuid?.() === 0;

/** Runs a command, showing its output only if it fails. */
export function attempt(command: string[], env: Record<string, string> = {}): boolean {
  if (!command[0] || !Bun.which(command[0])) return false;
  const { success, stdout, stderr } = Bun.spawnSync(command, { env: { ...process.env, ...env } });
  if (!success) console.error(`${command.join(" ")} failed:\n${`${stdout}${stderr}`.trim().slice(-1500)}`);
  return success;
}

/** The prefix that runs a command as root without asking for a password, if there is one. */
function rootPrefix(): string[] | undefined {
  if (isRoot) return [];
  return Bun.which("sudo") && Bun.spawnSync(["sudo", "-n", "true"]).success ? ["sudo", "-n"] : undefined;
}

let listsAreFresh = false;

export function aptInstall(...packages: string[]): boolean {
  const prefix = Bun.which("apt-get") && rootPrefix();
  if (!prefix) return false;
  console.error(`Installing ${packages.join(", ")} with apt-get…`);
  const apt = [...prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=120"];
  if (!listsAreFresh) listsAreFresh = attempt([...apt, "update"]);
  return attempt([...apt, "install", "-y", "--no-install-recommends", ...packages]);
}

export function condaInstall(prefix: string, name: string): boolean {
  const conda = ["micromamba", "mamba", "conda"].find((command) => Bun.which(command));
  if (!conda) return false;
  console.error(`Installing ${name} from conda-forge…`);
  const verb = existsSync(prefix) ? "install" : "create";
  return attempt([conda, verb, "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", name]);
}

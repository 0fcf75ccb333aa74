// Runs before `demo` and `test`, on Node 20 or on any Bun, with nothing installed yet.
// It installs the locked dependencies, the pinned Bun among them, then has that Bun get the system's programs.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const PINNED_BUN = "node_modules/bun/bin/bun.exe";
const INSTALLED_LOCK = "node_modules/.installed.lock";

const textOf = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

function run(command, args) {
  const shell = command === "npm" && process.platform === "win32";
  const { status, error } = spawnSync(command, args, { stdio: ["inherit", 2, 2], shell });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function installDependencies() {
  const version = JSON.parse(textOf("package.json")).devDependencies.bun;
  const install = ["install", "--frozen-lockfile"];
  console.error("Installing dependencies…");
  if (process.versions.bun === version) run(process.execPath, install);
  else if (process.versions.bun) run(process.execPath, ["x", `bun@${version}`, ...install]);
  else run("npm", ["exec", "--yes", `--package=bun@${version}`, "--", "bun", ...install]);
  copyFileSync("bun.lock", INSTALLED_LOCK);
}

if (textOf(INSTALLED_LOCK) !== textOf("bun.lock")) installDependencies();
run(PINNED_BUN, [".ci/get-programs.ts", ...process.argv.slice(2)]);

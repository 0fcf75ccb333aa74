// Gets a Chrome. With --tests it also gets the optional programs that some tests need; --all insists on them.
import { join } from "node:path";
import { findChrome } from "../src/browser/find-chrome.ts";
import { findPrograms, toolsDir } from "../test/support/programs.ts";
import { aptInstall, attempt, condaInstall } from "./installers.ts";

type Program = keyof ReturnType<typeof findPrograms>;

function getChrome(): void {
  // With CHROME_PATH set, nothing that is installed here would be used.
  if (process.env.CHROME_PATH || findChrome()) return;
  if (aptInstall("chromium-headless-shell", "fonts-liberation") && findChrome()) return;
  console.error("Downloading Chrome with puppeteer…");
  attempt([process.execPath, "x", "--bun", "puppeteer", "browsers", "install", "chrome-headless-shell"]);
  if (findChrome()) return;
  console.error("Legwork needs a browser: install Google Chrome or Chromium, then run this command again.");
  process.exit(1);
}

function installPython(): boolean {
  const folder = join(toolsDir, "python");
  const makeEnvironment = (): boolean => attempt(["python3", "-m", "venv", folder]);
  if (!makeEnvironment() && !(aptInstall("python3-venv") && makeEnvironment())) return false;
  console.error("Installing the Python client…");
  return attempt([join(folder, "bin/pip"), "install", "-q", "-e", "clients/python[dev]"]);
}

const INSTALLERS: Record<Program, () => boolean> = {
  redis: () => aptInstall("redis-server"),
  seaweedfs: () => condaInstall(join(toolsDir, "conda"), "seaweedfs"),
  bubblewrap: () => aptInstall("bubblewrap"),
  chromium: () => aptInstall("chromium"),
  firefox: () => aptInstall("firefox-esr"),
  xvfb: () => aptInstall("xvfb"),
  python: installPython,
};

function getTestPrograms(): void {
  const missing = (name: string): boolean => !findPrograms()[name as Program];
  for (const [name, install] of Object.entries(INSTALLERS)) {
    if (missing(name)) install();
  }
  const absent = Object.keys(INSTALLERS).filter(missing).join(", ");
  if (!absent) return;
  const required = process.argv.includes("--all");
  console.error(
    `Could not install ${absent}${required ? "." : ": the tests that need them are left out, as skipped."}`,
  );
  if (required) process.exit(1);
}

getChrome();
if (process.argv.includes("--tests")) getTestPrograms();

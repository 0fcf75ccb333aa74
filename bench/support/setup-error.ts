import { existsSync } from "node:fs";
import { findChrome } from "../../src/browser/find-chrome.ts";

/** Something that the person at the keyboard must put right. Its message is one line. */
export class SetupError extends Error {}

export function requireProgram(program: string, advice = "install it, and have it on the PATH."): void {
  if (!Bun.which(program)) throw new SetupError(`${program} is missing: ${advice}`);
}

export function requireFolder(path: string, debianPackage: string): void {
  if (!existsSync(path)) throw new SetupError(`${debianPackage} is missing: apt-get install ${debianPackage}`);
}

export function requireChrome(): string {
  const path = findChrome(process.env.CHROME_PATH);
  if (!path) throw new SetupError("Chrome is missing: apt-get install chromium-headless-shell, or set CHROME_PATH.");
  return path;
}

// Every benchmark that can throw a `SetupError` imports this file, so none needs to catch one.
process.on("uncaughtException", (error) => {
  const isSetup = error instanceof SetupError;
  console.error(isSetup ? error.message : error);
  process.exit(isSetup ? 2 : 1);
});

import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { changeEnvironment, environmentWith } from "../base/settings.ts";

const OWN_FOLDER = join(import.meta.dir, "../..");
const LOADED_BY_BUN = /^\.env(\.(development|production|test))?(\.local)?$/;
/** Legwork's own names, and those that the system has always set before any file is read. */
const KEPT = /^(LEGWORK_\w+|PATH|HOME)$/;

function entriesOf(file: string): [string, string | undefined][] {
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? Object.entries(parseEnv(readFileSync(file, "utf8"))) : [];
}

/**
 * An MCP client starts Legwork in whichever project is open, and Bun has loaded that project's `.env` before any of
 * our code runs. This takes out again what came from there, but for names that can only be meant for Legwork.
 */
export function dropForeignEnv(): string[] {
  const wasChosen = process.execArgv.some((flag) => /^--(no-)?env-file/.test(flag));
  if (wasChosen || realpathSync(".") === realpathSync(OWN_FOLDER)) return [];
  const environment = environmentWith({});
  const written = readdirSync(".")
    .filter((name) => LOADED_BY_BUN.test(name))
    .flatMap(entriesOf);
  // The client's own `env` wins over a file, so a value that differs is the client's, unless Bun has expanded it.
  const loaded = written.filter(
    ([name, value]) => name in environment && (environment[name] === value || value?.includes("$")),
  );
  const names = [...new Set(loaded.map(([name]) => name))].filter((name) => !KEPT.test(name));
  changeEnvironment(Object.fromEntries(names.map((name) => [name, undefined])));
  return names;
}

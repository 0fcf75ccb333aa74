import { join } from "node:path";
import { LegworkError } from "../base/errors.ts";

type Browser = "chrome" | "firefox";

const ROOT = join(import.meta.dir, "../..");
const BUILD = "clients/extension/build.ts";
const SOURCES = ["clients/extension", "src/console", "src/client", "src/contract", "src/browser/relay"];

const building = new Map<Browser, Promise<unknown>>();

const zipOf = (browser: Browser): Bun.BunFile => Bun.file(join(ROOT, `dist/extension/legwork-${browser}.zip`));

/** An image has the zips, and nothing to build them from. */
async function buildIfStale(browser: Browser): Promise<void> {
  if (!(await Bun.file(join(ROOT, BUILD)).exists())) return;
  const builtAt = (await zipOf(browser).exists()) ? zipOf(browser).lastModified : 0;
  const files = SOURCES.flatMap((folder) => [
    ...new Bun.Glob("**").scanSync({ cwd: join(ROOT, folder), absolute: true }),
  ]);
  if (files.every((path) => Bun.file(path).lastModified < builtAt)) return;
  await Bun.spawn([process.execPath, BUILD, browser], { cwd: ROOT, stdout: "ignore", stderr: "ignore" }).exited;
}

/** The extension as a zip. A clone that has not built it since its sources changed does so now. */
export async function extensionPackage(browser: Browser): Promise<Blob> {
  const built = building.get(browser) ?? buildIfStale(browser).finally(() => building.delete(browser));
  building.set(browser, built);
  await built;
  if (await zipOf(browser).exists()) return zipOf(browser);
  throw new LegworkError(
    "not_found",
    "This server has no built extension. Its operator runs `bun run build:extension`.",
  );
}

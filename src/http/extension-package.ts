import { join } from "node:path";
import { LegworkError } from "../base/errors.ts";

const ROOT = join(import.meta.dir, "../..");

let building: Promise<unknown> | undefined;

/** The extension as a zip. A clone that has not built it yet does so now. */
export async function extensionPackage(browser: "chrome" | "firefox"): Promise<Blob> {
  const path = join(ROOT, `dist/extension/legwork-${browser}.zip`);
  if (!(await Bun.file(path).exists())) {
    const build = [process.execPath, "clients/extension/build.ts"];
    building ??= Bun.spawn(build, { cwd: ROOT, stdout: "ignore", stderr: "ignore" }).exited;
  }
  await building;
  building = undefined;
  if (await Bun.file(path).exists()) return Bun.file(path);
  throw new LegworkError(
    "not_found",
    "This server has no built extension. Its operator runs `bun run build:extension`.",
  );
}

import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

// The headless shell comes first: it launches four times as fast and takes a third less memory.
const SHELLS = ["chromium-headless-shell", "chrome-headless-shell"];
const BROWSERS = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge"];

function usualPlaces(): string[] {
  const mac = ["Google Chrome", "Chromium", "Microsoft Edge"].flatMap((name) =>
    ["/Applications", join(homedir(), "Applications")].map((folder) => `${folder}/${name}.app/Contents/MacOS/${name}`),
  );
  const windows = ["C:\\Program Files", "C:\\Program Files (x86)", join(homedir(), "AppData", "Local")].flatMap(
    (folder) =>
      ["Google\\Chrome\\Application\\chrome.exe", "Microsoft\\Edge\\Application\\msedge.exe"].map(
        (path) => `${folder}\\${path}`,
      ),
  );
  const linux = ["/usr/bin/chromium", "/usr/bin/google-chrome", "/opt/google/chrome/chrome", "/snap/bin/chromium"];
  if (process.platform === "darwin") return mac;
  return process.platform === "win32" ? windows : linux;
}

/** What `puppeteer browsers install` has downloaded, newest first. */
function downloaded(product: string): string[] {
  const cache = join(homedir(), ".cache", "puppeteer", product);
  const inside = (folder: string): string[] =>
    existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const programs = [
    product,
    `${product}.exe`,
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
  ];
  return inside(cache)
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .flatMap(inside)
    .flatMap((folder) => programs.map((program) => join(folder, program)));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The Chrome to run. A `chromePath` is never passed over for another. `headed` needs one that can open a window. */
export function findChrome(chromePath?: string, headed = false): string | undefined {
  if (chromePath) return isProgram(chromePath) ? chromePath : (Bun.which(chromePath) ?? undefined);
  const onPath = (names: string[]): string[] => names.flatMap((name) => Bun.which(name) ?? []);
  return [
    ...(headed ? [] : [...onPath(SHELLS), "/usr/bin/chromium-headless-shell"]),
    ...onPath(BROWSERS),
    ...usualPlaces(),
    ...(headed ? [] : downloaded("chrome-headless-shell")),
    ...downloaded("chrome"),
  ].find(isProgram);
}

// Bundles pages/ and serves it on loopback. Each page sends `window.state()`, the library's own state, when it changes.
// It goes as hex, since a request that held the entered values would be taken for the page saving them.
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { run, toolsDir } from "../support/tools.ts";

/** The libraries are installed beside a copy of the pages, outside the project's dependencies. */
const FOLDER = join(toolsDir, "widgets");
const MODULES = join(FOLDER, "node_modules");
const BUILT = join(MODULES, ".built");
/** Nothing may load from elsewhere. */
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";

export type State = Record<string, unknown>;

export function buildPages(): void {
  const [wanted, installed] = [join(import.meta.dir, "package.json"), join(FOLDER, "package.json")];
  const isInstalled = existsSync(MODULES) && readFileSync(wanted, "utf8") === readFileSync(installed, "utf8");
  cpSync(join(import.meta.dir, "pages"), join(FOLDER, "pages"), { recursive: true, preserveTimestamps: true });
  cpSync(wanted, installed);
  if (!isInstalled) run(["bun", "install", "--ignore-scripts"], FOLDER);
  for (const file of readdirSync(join(FOLDER, "pages"))) {
    const [source, bundle] = [join(FOLDER, "pages", file), join(BUILT, file.replace(/x$/, ""))];
    const isCurrent = existsSync(bundle) && statSync(bundle).mtimeMs > statSync(source).mtimeMs;
    if (!isCurrent) run(["bun", "build", source, "--outdir", BUILT, "--production"], FOLDER);
  }
}

const shell = (page: string): string => `<!doctype html><html lang="en"><meta charset="utf-8"><title>${page}</title>
${existsSync(join(BUILT, `${page}.css`)) ? `<link rel="stylesheet" href="/lib/.built/${page}.css">` : ""}
<body><p><button id="done">Submit form</button></p><div id="app"></div>
<script>{
  let last;
  setInterval(() => {
    const now = window.state?.() && JSON.stringify(state());
    if (now && now !== last) fetch("/state", { method: "POST", body: new TextEncoder().encode((last = now)).toHex() });
  }, 100);
}</script><script type="module" src="/lib/.built/${page}.js"></script>`;

export interface WidgetSite extends Disposable {
  origin: string;
  /** What the page last reported; undefined until its library has started. */
  state: State | undefined;
}

/** A page is at `origin/NAME`. Use one site for each attempt, since it keeps one state. */
export function serveWidgets(): WidgetSite {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      if (pathname === "/state") site.state = JSON.parse(Buffer.from(await request.text(), "hex").toString());
      if (request.method === "POST") return new Response("ok");
      const headers = { "content-type": "text/html", "content-security-policy": CSP };
      if (/^\/\w+$/.test(pathname)) return new Response(shell(pathname.slice(1)), { headers });
      const file = Bun.file(join(MODULES, pathname.slice("/lib/".length)));
      const isThere = pathname.startsWith("/lib/") && (await file.exists());
      return isThere ? new Response(file) : new Response("Not found", { status: 404 });
    },
  });
  const site: WidgetSite = {
    origin: server.url.origin,
    state: undefined,
    [Symbol.dispose]: () => void server.stop(true),
  };
  return site;
}

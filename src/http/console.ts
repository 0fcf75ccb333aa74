import { join } from "node:path";
import { Hono } from "hono";
import { html } from "hono/html";

const BUILD_SCRIPT = join(import.meta.dir, "../console/build.ts");
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

interface Asset {
  type: string;
  etag: string;
  gzipped: Uint8Array<ArrayBuffer>;
}

/** In a process of its own, so that the bundler's memory is given back. */
async function buildAssets(): Promise<Map<string, Asset>> {
  const builder = Bun.spawn([process.execPath, BUILD_SCRIPT], { stderr: "pipe" });
  const [output, complaint] = await Promise.all([
    new Response(builder.stdout).text(),
    new Response(builder.stderr).text(),
  ]);
  if ((await builder.exited) !== 0) throw new Error(`The console could not be built: ${complaint}`);
  const files: Record<string, string> = JSON.parse(output);
  return new Map(
    Object.entries(files).map(([name, base64]) => [
      name,
      {
        type: Bun.file(name).type,
        etag: `W/"${Bun.hash(base64)}"`,
        gzipped: Bun.gzipSync(Uint8Array.fromBase64(base64)),
      },
    ]),
  );
}

const shell = (sampleSite = ""): ReturnType<typeof html> => html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="sample-site" content="${sampleSite}">
  <title>Legwork</title>
  <link rel="icon" href="/console/logo.svg">
  <link rel="stylesheet" href="/console/app.css">
  <script type="module" src="/console/app.js"></script>
</head>
<body><div id="root"></div><noscript>Legwork needs JavaScript here. Its API is described at /openapi.json.</noscript></body>
</html>`;

/** The console at / and the reference at /docs. Their files are built on the first visit, and cost nothing before. */
export function consoleRoutes(sampleSite: string | undefined): Hono {
  let assets: Promise<Map<string, Asset>> | undefined;
  return new Hono()
    .on("GET", ["/", "/docs"], (c) => c.html(shell(sampleSite), 200, HEADERS))
    .get("/console/:name", async (c) => {
      assets ??= buildAssets().catch((error: unknown) => {
        assets = undefined;
        throw error;
      });
      const asset = (await assets).get(c.req.param("name"));
      if (!asset) return c.notFound();
      const headers = { ...HEADERS, etag: asset.etag, vary: "accept-encoding", "content-type": asset.type };
      if (c.req.header("if-none-match") === asset.etag) return c.body(null, 304, headers);
      if (!c.req.header("accept-encoding")?.includes("gzip"))
        return c.body(Bun.gunzipSync(asset.gzipped), 200, headers);
      return c.body(asset.gzipped, 200, { ...headers, "content-encoding": "gzip" });
    });
}

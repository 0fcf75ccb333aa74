import { join } from "node:path";

/** The smallest PDF that shows one line of ASCII. Readers rebuild the index that it leaves out. */
export function tinyPdf(line: string): string {
  const drawing = `BT /F 12 Tf 50 700 Td (${line.replace(/[()\\]/g, "\\$&")}) Tj ET`;
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  return `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources${font}/Contents 4 0 R>>endobj
4 0 obj<</Length ${drawing.length}>>stream
${drawing}
endstream endobj
trailer<</Root 1 0 R>>
%%EOF`;
}

/**
 * Serves a folder of cases on loopback. Pages post what really happened to /report, wait on /slow?ms= and get files
 * from /file. `{{other}}` in a page is this same server under a name that is cross-site to it.
 */
export function serveCases(folder: string) {
  const reports: unknown[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    routes: {
      "/report": async (request) => {
        reports.push(await request.json());
        return new Response("ok");
      },
      "/slow": (request) =>
        new Promise<Response>((answer) => {
          const query = new URL(request.url).searchParams;
          const reply = () => answer(new Response("ok", { status: Number(query.get("status") ?? 200) }));
          setTimeout(reply, Number(query.get("ms"))).unref();
        }),
      "/file": async (request) => {
        const given = [...new URL(request.url).searchParams, ...new URLSearchParams(await request.text())];
        const { name = "file.txt", type = "application/octet-stream", body = "", inline } = Object.fromEntries(given);
        const disposition = `${inline ? "inline" : "attachment"}; filename*=UTF-8''${encodeURIComponent(name)}`;
        const headers = { "content-type": type, "content-disposition": disposition };
        return new Response(type === "application/pdf" ? tinyPdf(body) : body, { headers });
      },
    },
    async fetch(request) {
      const { pathname, hostname, port } = new URL(request.url);
      const page = Bun.file(join(folder, pathname));
      if (!pathname.endsWith(".html") || !(await page.exists())) return new Response("Not found", { status: 404 });
      const spec = await Bun.file(join(folder, pathname.replace(/html$/, "json")))
        .json()
        .catch(() => ({}));
      const other = `http://${hostname === "localhost" ? "127.0.0.1" : "localhost"}:${port}`;
      const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store", ...spec.headers };
      return new Response((await page.text()).replaceAll("{{other}}", other), { headers });
    },
  });
  return { origin: `http://127.0.0.1:${server.port}`, reports, stop: () => void server.stop(true) };
}

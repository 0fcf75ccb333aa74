// A list of ten times the pages, read by a literal task: bun bench/lists.ts [pages]
import { deepStrictEqual } from "node:assert";
import { spawnServer } from "../test/support/server.ts";
import { descendantsOf, megabytesOf } from "./support/processes.ts";

const ROWS_A_PAGE = 25;

function pageOf(number: number, last: number): string {
  const ids = Array.from({ length: ROWS_A_PAGE }, (_, at) => (number - 1) * ROWS_A_PAGE + at + 1);
  const rows = ids.map((id) => `<tr><td>INV-${id}<td>Customer ${id * 7}<td>${(id * 1.37).toFixed(2)}`);
  const next = number < last ? `<a rel="next" href="?last=${last}&page=${number + 1}">Next</a>` : "";
  return `<!doctype html><h1>Invoices</h1><table><tr><th>Number<th>Customer<th>Total${rows.join("")}</table>${next}`;
}

using site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch({ url }) {
    const query = new URL(url).searchParams;
    const page = pageOf(Number(query.get("page") ?? 1), Number(query.get("last")));
    return new Response(page, { headers: { "content-type": "text/html" } });
  },
});
await using server = await spawnServer({ LOG_LEVEL: "warn" });

async function read(pages: number): Promise<string> {
  const peak = { server: 0, chrome: 0 };
  const sampler = setInterval(() => {
    const chrome = descendantsOf(server.pid).reduce((sum, pid) => sum + megabytesOf(pid, "Pss"), 0);
    peak.server = Math.max(peak.server, megabytesOf(server.pid, "Rss"));
    peak.chrome = Math.max(peak.chrome, chrome);
  }, 1000);
  const began = performance.now();
  const { result } = await server.run({
    task: "Read the table on every page",
    url: `${site.url}?last=${pages}`,
    limits: { timeoutMs: 1_800_000 },
  });
  const seconds = (performance.now() - began) / 1000;
  clearInterval(sampler);
  deepStrictEqual(new Set(result.map((row) => row.Number)).size, pages * ROWS_A_PAGE);
  const size = (JSON.stringify(result).length / 2 ** 20).toFixed(1);
  return `| ${pages} | ${result.length} (${size} MB) | ${seconds.toFixed(1)} | ${peak.server.toFixed(0)} | ${peak.chrome.toFixed(0)} |`;
}

const fewer = Number(Bun.argv[2] ?? 100);
await read(10);
console.log("| pages | rows | seconds | the server's peak MB | Chrome's |\n|---|---|---|---|---|");
for (const pages of [fewer, fewer * 10]) console.log(await read(pages));

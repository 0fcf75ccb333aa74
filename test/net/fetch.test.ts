import { afterAll, expect, test } from "bun:test";
import { createGuardedFetch } from "../../src/net/fetch.ts";
import { closedPort, policyAllowing, startSite } from "./sites.ts";

const site = startSite(({ path, query, method, body }) => {
  if (path === "/to") return Response.redirect(query.get("url"), Number(query.get("status") ?? 302));
  if (path === "/loop") return Response.redirect("/loop");
  if (path === "/never") return new Response(new ReadableStream({ start: (stream) => stream.enqueue("a") }));
  if (path === "/zip") {
    return new Response(Bun.gzipSync("a".repeat(100_000)), { headers: { "content-encoding": "gzip" } });
  }
  return new Response(`${method} ${body}`, { status: 201 });
});
const refused = startSite(() => new Response("private"));
const guardedFetch = createGuardedFetch(policyAllowing("site.test", "localhost"));
const named = `http://site.test:${site.port}`;
const codeOf = (url, options) => guardedFetch(url, options).catch((error) => error.code);

afterAll(() => Promise.all([site.stop(), refused.stop()]));

test("connects to the checked address and gives the answer", async () => {
  const { status, body } = await guardedFetch(named, { method: "post", body: "é" });
  expect([status, await body.text()]).toEqual([201, "POST é"]);
});

test("checks every redirect again", async () => {
  const other = `http://localhost:${site.port}/`;
  expect(await codeOf(`${named}/to?url=${refused.origin}`)).toBe("blocked_url");
  expect(await codeOf(`${named}/to?url=ftp://site.test/`)).toBe("blocked_url");
  expect(await codeOf(`${named}/to?url=${other}`, { allowedDomains: ["site.test"] })).toBe("blocked_url");
  expect(await codeOf(`${named}/to?url=${other}`, { blockedDomains: ["localhost"] })).toBe("blocked_url");
  expect(await codeOf(`${named}/loop`)).toBe("navigation_failed");
  expect((await guardedFetch(`${named}/loop`, { redirect: "manual" })).status).toBe(302);
  expect(refused.seen).toEqual([]);
});

test("a redirect to another origin carries no credential, and a 303 no body", async () => {
  const options = { method: "POST", body: "a", headers: { Authorization: "k", "X-Key": "k" } };
  const { url, body } = await guardedFetch(`${named}/to?status=303&url=http://localhost:${site.port}/end`, options);
  expect([url, await body.text()]).toEqual([`http://localhost:${site.port}/end`, "GET "]);
  expect(site.seen.at(-2).headers["x-key"]).toBe("k");
  expect(Object.values(site.seen.at(-1).headers)).not.toContain("k");
});

test("limits the decoded size and the time, and stops when told", async () => {
  expect((await guardedFetch(`${named}/zip`)).body.size).toBe(100_000);
  expect(await codeOf(`${named}/zip`, { maxBytes: 50_000 })).toBe("limit_exceeded");
  expect(await codeOf(`${named}/never`, { timeoutMs: 50 })).toBe("timeout");
  await expect(guardedFetch(`${named}/never`, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
    "stop",
  );
});

test("names what is wrong with a dead site or a header", async () => {
  await expect(guardedFetch(`http://localhost:${closedPort()}`)).rejects.toThrow("ECONNREFUSED");
  await expect(guardedFetch(named, { headers: { a: "b\r\nc: d" } })).rejects.toThrow("header");
});

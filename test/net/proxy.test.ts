import { afterAll, beforeEach, expect, test } from "bun:test";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { Server as UpstreamProxy } from "proxy-chain";
import { startEgressProxy } from "../../src/net/proxy.ts";
import { closedPort, policyAllowing, startSite } from "./sites.ts";

const stream = new TransformStream();
const site = startSite(({ path, body }) => {
  if (path === "/stream") return new Response(stream.readable);
  const headers = [
    ["set-cookie", "a=1"],
    ["set-cookie", "b=2"],
    ["x-legwork-failure", "blocked_url"],
  ];
  return new Response(`got ${body.length}`, { headers });
});
const refused = startSite(() => new Response("private"));
const proxy = await startEgressProxy(policyAllowing("site.test", "localhost", `127.0.0.1:${site.port}`));
const named = `http://site.test:${site.port}`;

beforeEach(() => proxy.setRules({}));
afterAll(() => Promise.all([proxy.close(), site.stop(), refused.stop()]));

async function send(url, { method = "GET", body = undefined } = {}) {
  const headers = { host: new URL(url).host, "proxy-connection": "keep-alive" };
  const sent = request({ host: "127.0.0.1", port: proxy.port, path: url, method, headers }).end(body);
  return (await once(sent, "response"))[0];
}

async function tunnel(path) {
  const [answer, socket] = await once(
    request({ host: "127.0.0.1", port: proxy.port, method: "CONNECT", path }).end(),
    "connect",
  );
  return { status: answer.statusCode, socket };
}

test("relays to the checked address, with the name, the body and repeated headers", async () => {
  const answer = await send(`${named}/form?q=a|b`, { method: "POST", body: "x".repeat(3_000_000) });
  expect(await text(answer)).toBe("got 3000000");
  expect(answer.headers["set-cookie"]).toEqual(["a=1", "b=2"]);
  expect(answer.headers["x-legwork-failure"]).toBeUndefined();
  expect(site.seen.at(-1).headers.host).toBe(`site.test:${site.port}`);
  expect(site.seen.at(-1).headers["proxy-connection"]).toBeUndefined();
});

test("localhost reaches a server bound only to 127.0.0.1", async () => {
  expect(await text(await send(`http://localhost:${site.port}/`))).toBe("got 0");
});

test("streams an answer before it has ended", async () => {
  const writer = stream.writable.getWriter();
  void writer.write("first");
  const answer = await send(`${named}/stream`);
  expect(String((await once(answer, "data"))[0])).toBe("first");
  await writer.close();
});

test("refuses a private address, plain or tunnelled, without touching it", async () => {
  const answer = await send(refused.origin);
  expect([answer.statusCode, answer.headers["x-legwork-failure"]]).toEqual([403, "blocked_url"]);
  expect((await tunnel(`127.0.0.1:${refused.port}`)).status).toBe(403);
  expect(proxy.failureOf(new URL(refused.origin)).message).toContain("ALLOW_PRIVATE_HOSTS");
  expect(refused.seen).toEqual([]);
});

test("marks a dead site and an unknown name as its own failure", async () => {
  for (const url of [`http://localhost:${closedPort()}/`, "http://unknown.test/"]) {
    const answer = await send(url, { method: "POST", body: "a=1" });
    expect([answer.statusCode, answer.headers["x-legwork-failure"]]).toEqual([502, "navigation_failed"]);
    expect(proxy.failureOf(new URL(url)).code).toBe("navigation_failed");
  }
});

test("blockedDomains holds for a host that was reached before", async () => {
  await text(await send(named));
  proxy.setRules({ blockedDomains: ["*.test"] });
  expect(await text(await send(named))).toContain("blockedDomains");
});

test("when a connection drops, a read is sent again and a write never is", async () => {
  const lines = [];
  const flaky = createServer((socket) => {
    let served = 0;
    socket.on("data", (data) => {
      const [line] = String(data).match(/^(GET|POST) \S+/) ?? [];
      if (!line) return;
      lines.push(line);
      if (line.startsWith("POST") || served++ > 0) socket.destroy();
      else socket.write("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok");
    });
  });
  await once(flaky.listen(0, "127.0.0.1"), "listening");
  const origin = `http://localhost:${flaky.address().port}`;
  await text(await send(`${origin}/a`));
  expect((await send(`${origin}/pay`, { method: "POST", body: "a=1" })).statusCode).toBe(502);
  expect(await text(await send(`${origin}/b`))).toBe("ok");
  expect(lines).toEqual(["GET /a", "POST /pay", "GET /b", "GET /b"]);
  flaky.close();
});

test("carries a WebSocket", async () => {
  const socket = new WebSocket(`ws://site.test:${site.port}/`, { proxy: `http://127.0.0.1:${proxy.port}` });
  await once(socket, "open");
  socket.send("hi");
  expect((await once(socket, "message"))[0].data).toBe("echo hi");
  socket.close();
});

test("goes through a session's proxy with its credentials, and holds both ends to the policy", async () => {
  const asked = [];
  const upstream = new UpstreamProxy({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction({ request, password }) {
      asked.push(request.method);
      return { requestAuthentication: password !== "p@ss+" };
    },
  });
  await upstream.listen();
  proxy.setRules({ upstream: `http://ana:p%40ss+@localhost:${upstream.port}` });
  expect(await text(await send(site.origin))).toBe("got 0");
  const { socket } = await tunnel(`127.0.0.1:${site.port}`);
  socket.write("GET / HTTP/1.1\r\nhost: x\r\nconnection: close\r\n\r\n");
  expect(await text(socket)).toContain("got 0");
  expect((await send(refused.origin)).statusCode).toBe(403);
  expect(asked).toEqual(["GET", "CONNECT"]);

  proxy.setRules({ upstream: `http://ana:wrong@localhost:${upstream.port}` });
  expect(await text(await send(site.origin))).toContain("credentials");
  expect((await tunnel(`127.0.0.1:${site.port}`)).status).toBe(502);
  expect(proxy.failureOf(new URL(site.origin)).message).toContain("407");

  proxy.setRules({ upstream: refused.origin });
  expect(await text(await send(site.origin))).toMatch(/session's proxy.*ALLOW_PRIVATE_HOSTS/);
  expect(refused.seen).toEqual([]);
  await upstream.close(true);
});

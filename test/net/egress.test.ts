import { afterAll, describe, expect, test } from "bun:test";
import { Server as UpstreamProxy } from "proxy-chain";
import { startServer, until } from "../support/server.ts";
import { startSite } from "./sites.ts";

// Every destination here, the refused ones too, is a loopback server that this file starts.

/** Each way in which a page can send a request, as a function of the address. Each settles when its request has. */
const PROBES = {
  fetch: "(url) => fetch(url, { mode: 'no-cors' })",
  redirect: "(url) => fetch('/to?url=' + url, { mode: 'no-cors' })",
  image: "(url) => loaded('img', url)",
  // A frame that is refused fires no event.
  frame: "(url) => Promise.race([loaded('iframe', url), new Promise((end) => setTimeout(end, 500))])",
  eventSource: "(url) => new Promise((end) => new EventSource(url).onerror = (event) => end(event.target.close()))",
  webSocket: "(url) => new Promise((end) => Object.assign(new WebSocket(url), { onopen: end, onerror: end }))",
  worker: "(url) => new Promise((end) => new Worker('/worker.js?url=' + url).onmessage = end)",
  sharedWorker: "(url) => new Promise((end) => new SharedWorker('/worker.js?url=' + url).port.onmessage = end)",
  serviceWorker:
    "(url) => navigator.serviceWorker.register('/worker.js?url=' + url).then(() => navigator.serviceWorker.ready)",
};

const WORKER = `
  const sent = fetch(new URLSearchParams(location.search).get("url"), { mode: "no-cors" }).catch(() => {});
  self.onconnect = ({ ports }) => sent.then(() => ports[0].postMessage(1));
  self.oninstall = (event) => event.waitUntil(sent);
  sent.then(() => self.postMessage?.(1));`;

const PAGES = {
  "/probes": (origin) => `<body><script>
    const loaded = (tag, src) => new Promise((end) =>
      document.body.append(Object.assign(document.createElement(tag), { src, onload: end, onerror: end })));
    Promise.allSettled([${Object.entries(PROBES).map(([name, probe]) => `(${probe})("${origin}/${name}")`)}])
      .then(() => document.body.append("All probes ended"));
    </script>`,
  "/links": (url) => `<a href="${url}">Link</a> <button onclick="window.open('${url}')">Popup</button>
    <form method="post" action="${url}"><button>Send</button></form>`,
  "/call": (host) => `<body><script>
    const urls = ["turn:${host}?transport=udp", "turn:${host}?transport=tcp", "stun:${host}"];
    const call = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
    call.createDataChannel("data");
    call.setLocalDescription().then(() => setTimeout(() => document.body.append("Call tried"), 1500));
    </script>`,
};

const site = startSite(({ path, query }) => {
  if (path === "/to") return Response.redirect(query.get("url"));
  if (path === "/worker.js") return new Response(WORKER, { headers: { "content-type": "text/javascript" } });
  return new Response(PAGES[path]?.(query.get("url")) ?? "Welcome", { headers: { "content-type": "text/html" } });
});
const allowed = startSite(() => new Response("open"));

/** Counts connections and datagrams, whatever they carry. */
let contacts = 0;
const refused = Bun.listen({
  hostname: "127.0.0.1",
  port: 0,
  socket: {
    open(socket) {
      contacts++;
      socket.end();
    },
    data() {},
  },
});
const refusedUdp = await Bun.udpSocket({
  hostname: "127.0.0.1",
  port: refused.port,
  socket: { data: () => void contacts++ },
});
const REFUSED = `http://127.0.0.1:${refused.port}`;

const proxied = [];
const upstream = new UpstreamProxy({
  host: "127.0.0.1",
  port: 0,
  prepareRequestFunction({ request, password }) {
    proxied.push(request.url);
    return { requestAuthentication: password !== "secret" };
  },
});
await upstream.listen();

const reachable = [site, allowed, upstream].map(({ port }) => `127.0.0.1:${port}`);
const server = await startServer({ ALLOW_PRIVATE_HOSTS: `${reachable},localhost:${allowed.port}` });

afterAll(async () => {
  await server[Symbol.asyncDispose]();
  await Promise.all([site.stop(), allowed.stop(), refused.stop(true), refusedUdp.close(), upstream.close(true)]);
});

const goto = (url) => ({ type: "goto", url });
const click = (name) => ({ type: "click", target: { name } });
const probing = (origin) => [
  goto(`${site.origin}/probes?url=${origin}`),
  { type: "wait", text: "All probes ended", timeoutMs: 30_000 },
];

async function openSession(setup = {}) {
  const { id } = (await server.call("POST", "/sessions", { body: setup })).body;
  return {
    /** The last result. */
    act: async (...actions) =>
      (await server.call("POST", `/sessions/${id}/actions`, { body: { actions } })).body.results.at(-1),
    [Symbol.asyncDispose]: async () => void (await server.call("DELETE", `/sessions/${id}`)),
  };
}

describe("a page's own requests", () => {
  test("each kind reaches an allowed host, and none a private or a blocked one", async () => {
    await using session = await openSession({ blockedDomains: ["localhost"] });
    expect((await session.act(...probing(REFUSED))).ok).toBe(true);
    expect((await session.act(...probing(`http://localhost:${allowed.port}`))).ok).toBe(true);
    expect([contacts, allowed.seen]).toEqual([0, []]);

    await using control = await openSession();
    expect((await control.act(...probing(allowed.origin))).ok).toBe(true);
    await until(() => Object.keys(PROBES).every((name) => allowed.seen.some(({ path }) => path === `/${name}`)));
  });

  test("WebRTC sends nothing to a private host", async () => {
    await using session = await openSession();
    const call = goto(`${site.origin}/call?url=127.0.0.1:${refused.port}`);
    expect((await session.act(call, { type: "wait", text: "Call tried", timeoutMs: 30_000 })).ok).toBe(true);
    expect(contacts).toBe(0);
  });
});

test("every way of going to a private address is blocked_url, and names the setting", async () => {
  await using session = await openSession();
  const links = goto(`${site.origin}/links?url=${REFUSED}/`);
  const ways = {
    goto: [goto(REFUSED)],
    https: [goto(REFUSED.replace("http", "https"))],
    number: [goto(`http://2130706433:${refused.port}/`)],
    mapped: [goto(`http://[::ffff:127.0.0.1]:${refused.port}/`)],
    name: [goto(`http://localhost:${refused.port}/`)],
    redirect: [goto(`${site.origin}/to?url=${REFUSED}`)],
    tab: [{ type: "tab", op: "open", url: REFUSED }],
    download: [links, { type: "download", url: `${site.origin}/to?url=${REFUSED}` }],
    link: [links, click("Link")],
    form: [links, click("Send")],
    popup: [links, click("Popup")],
  };
  for (const [way, actions] of Object.entries(ways)) {
    const { error } = await session.act(...actions);
    expect({ way, ...error }).toMatchObject({
      way,
      code: "blocked_url",
      message: expect.stringContaining("ALLOW_PRIVATE_HOSTS"),
    });
  }
  expect(contacts).toBe(0);
});

test("a popup cannot leave allowedDomains", async () => {
  await using session = await openSession({ allowedDomains: ["127.0.0.1"] });
  const links = goto(`${site.origin}/links?url=http://localhost:${allowed.port}/outside`);
  expect((await session.act(links, click("Popup"))).error?.code).toBe("blocked_url");
  expect(allowed.seen.map(({ path }) => path)).not.toContain("/outside");
});

describe("a session's proxy", () => {
  test("carries its pages and WebSockets, and opens no private address", async () => {
    await using session = await openSession({ proxy: `http://ana:secret@127.0.0.1:${upstream.port}` });
    expect((await session.act(...probing(allowed.origin))).ok).toBe(true);
    expect(proxied).toContainValues([`${allowed.origin}/fetch`, `127.0.0.1:${allowed.port}`]);
    expect((await session.act(goto(REFUSED))).error.code).toBe("blocked_url");
    expect(contacts).toBe(0);
  });

  test("cannot itself be a private address", async () => {
    const { status, body } = await server.call("POST", "/runs?wait=true", {
      body: { actions: [goto(site.origin)], session: { proxy: REFUSED } },
    });
    expect({ status, message: body.error.message }).toMatchObject({
      message: expect.stringContaining("ALLOW_PRIVATE_HOSTS"),
    });
    expect(contacts).toBe(0);
  });
});

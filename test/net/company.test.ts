import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { createHash, X509Certificate } from "node:crypto";
import { join } from "node:path";
import { Server as UpstreamProxy } from "proxy-chain";
import { readSettings } from "../../src/base/settings.ts";
import { readNetwork } from "../../src/net/network.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { spawnServer, until } from "../support/server.ts";
import { makeAuthority } from "./authority.ts";
import { startSite } from "./sites.ts";

const PASSWORD = "c0rrect:horse";
const md5 = (...parts: string[]) => createHash("md5").update(parts.join(":")).digest("hex");
const page = (html: string, init = {}) => new Response(html, { headers: { "content-type": "text/html" }, ...init });
const challenge = (header: string) => page("Who are you?", { status: 401, headers: { "www-authenticate": header } });

function isDigestRight({ method, headers }) {
  const field = (name: string) => headers.authorization?.match(new RegExp(`\\b${name}="?([^",]*)`))?.[1];
  const proof = [field("nonce"), field("nc"), field("cnonce"), "auth", md5(method, field("uri"))];
  return field("response") === md5(md5("ana", "Files", PASSWORD), ...proof);
}

function answer(request) {
  const { path, headers, method, body } = request;
  if (path.startsWith("/basic") && headers.authorization !== `Basic ${btoa(`ana:${PASSWORD}`)}`)
    return challenge('Basic realm="HR"');
  if (path.startsWith("/digest") && !isDigestRight(request))
    return challenge('Digest realm="Files", nonce="n1", qop="auth"');
  if (path.endsWith("/data")) return Response.json({ says: "Data arrived" });
  if (path === "/calls")
    return page(`<script>fetch("/digest/data").then(async (r) => document.write(await r.text()))</script>`);
  if (path === "/socket") {
    return page(
      `<script>const s = new WebSocket(location.origin); s.onopen = () => s.send("hi"); s.onmessage = (m) => document.write(m.data)</script>`,
    );
  }
  if (method === "POST") return page(`<h1>Saved</h1>${Bun.escapeHTML(new URLSearchParams(body).get("source") ?? "")}`);
  const form = "<form method=post><label>Source <input name=source></label><button>Save</button></form>";
  return page(`<h1>Welcome</h1><p>${headers.authorization ?? ""}</p><a href="/basic/next">Next</a>${form}`);
}

async function startCompany(stack: AsyncDisposableStack) {
  const serve = (handler, tls?) => stack.adopt(startSite(handler, { tls }), (site) => site.stop());
  const [authority, stranger] = await Promise.all([makeAuthority("Company"), makeAuthority("Stranger")]);
  const [{ pem }, foreign, client] = await Promise.all([
    authority.issue("localhost", "erp.corp.test", "bank.corp.test", "models.example.test"),
    stranger.issue("localhost"),
    authority.issue("ana"),
  ]);
  const pfx = join(authority.folder, "ana.p12");
  await Bun.$`openssl pkcs12 -export -in ${client.certFile} -inkey ${client.keyFile} -passout pass:opens-it -out ${pfx}`;
  const der = join(authority.folder, "company root.cer");
  await Bun.write(der, new X509Certificate(authority.pem.cert).raw);

  const model = stack.use(startScriptedModel());
  const toModel = ({ path, body }) => fetch(new URL(path, model.env.OPENAI_BASE_URL), { method: "POST", body });
  const sites = {
    plain: serve(answer),
    secure: serve(answer, pem),
    foreign: serve(answer, foreign.pem),
    strict: serve(answer, { ...pem, ca: authority.pem.cert, requestCert: true, rejectUnauthorized: true }),
  };

  // Only the proxy knows the names under .test.
  const proxied: string[] = [];
  const proxy = new UpstreamProxy({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction({ hostname, port, password }) {
      proxied.push(`${hostname}:${port}`);
      const dnsLookup = (_, { all }, found) =>
        all ? found(null, [{ address: "127.0.0.1", family: 4 }]) : found(null, "127.0.0.1", 4);
      return { requestAuthentication: password !== "proxy-p@ssword", dnsLookup };
    },
  });
  await proxy.listen();
  stack.defer(() => proxy.close(true));

  const server = stack.use(
    await spawnServer({
      https_proxy: `it:proxy-p%40ssword@127.0.0.1:${proxy.port}`,
      NO_PROXY: ".localhost",
      ALLOW_PRIVATE_HOSTS: "localhost",
      EXTRA_CA_CERTS: der,
      CLIENT_CERTS: `bank.corp.test=${pfx}`,
      CLIENT_CERTS_SECRET: "opens-it",
      OPENAI_BASE_URL: `https://models.example.test:${serve(toModel, pem).port}/v1`,
      OPENAI_MODEL: "scripted",
    }),
  );
  return { ...sites, server, model, proxied, client, sessionId: (await server.post("/sessions")).id };
}

describe.skipIf(!Bun.which("openssl"))("in a company's network", () => {
  const stack = new AsyncDisposableStack();
  let world: Awaited<ReturnType<typeof startCompany>>;
  beforeAll(async () => {
    world = await startCompany(stack);
  });
  afterAll(() => stack.disposeAsync());

  const run = (body) =>
    world.server.run({ screenshots: "off", ...(!body.session && { sessionId: world.sessionId }), ...body });
  const open = (url: string, text = "Welcome", more = {}) => run({ url, task: `Wait for "${text}"`, ...more });
  const failure = async (url: string, more = {}) => (await open(url, "Welcome", more)).error?.message;
  const login = (value: string, host = "localhost") => ({
    secrets: { hr: { username: "ana", value, domains: [host] } },
  });
  const fetchedBy = async (url: string, more = {}) => {
    world.model.play({ decision: [decide({ type: "fetch", url }), decide({ type: "give_up", reason: "Seen" })] });
    await run({ task: "Call the API.", learn: false, ...more });
    return world.model.calls[1].user;
  };

  test("pages, sockets, fetch and the model go through the proxy, under a private authority", async () => {
    const { plain, secure, proxied, server } = world;
    for (const origin of [`http://erp.corp.test:${plain.port}`, `https://erp.corp.test:${secure.port}`]) {
      expect((await open(`${origin}/socket`, "echo hi")).error).toBeNull();
    }
    expect(await fetchedBy(`https://erp.corp.test:${secure.port}/data`)).toContain("Data arrived");
    expect((await open(`https://localhost:${secure.port}/`)).error).toBeNull();
    expect(new Set(proxied.map((each) => each.split(":")[0]))).toEqual(
      new Set(["erp.corp.test", "models.example.test"]),
    );
    expect(server.log()).not.toContain("ssword");
  });

  test("the policy holds before the proxy is asked", async () => {
    world.proxied.length = 0;
    expect(await failure(world.plain.origin)).toContain("ALLOW_PRIVATE_HOSTS");
    expect(world.proxied).toEqual([]);
  });

  test("another authority and another name are still refused, each with its cause", async () => {
    expect(await failure(`https://localhost:${world.foreign.port}/`)).toContain("EXTRA_CA_CERTS");
    expect(await failure(`https://other.corp.test:${world.secure.port}/`)).toContain("for another name");
    expect(world.foreign.seen).toEqual([]);
  });

  test("a client certificate is shown to its own host alone, whether the operator's or a session's", async () => {
    const { strict, client, server } = world;
    const url = `https://erp.corp.test:${strict.port}/`;
    expect((await open(`https://bank.corp.test:${strict.port}/`)).error).toBeNull();
    expect(await failure(url)).toContain("clientCertificates");
    const session = { clientCertificates: [{ domains: ["erp.corp.test"], ...client.pem }] };
    expect((await open(url, "Welcome", { session })).error).toBeNull();
    const body = { clientCertificates: [{ ...session.clientCertificates[0], key: "nonsense" }] };
    expect((await server.call("POST", "/sessions", { body })).body.error.details.field).toBe("clientCertificates.0");
  });

  test("a secret with a username answers Basic and Digest on its host, and a wrong one is tried once", async () => {
    const { plain, server } = world;
    const origin = `http://localhost:${plain.port}`;
    const tries = () => plain.seen.filter(({ headers }) => headers.authorization).length;
    expect(await failure(`${origin}/basic`, login(PASSWORD, "erp.corp.test"))).toContain("username");
    expect(tries()).toBe(0);
    expect(await failure(`${origin}/basic`, login("wrong"))).toContain("refused the HTTP login of ana");
    expect(tries()).toBe(1);

    const read = await run({ url: `${origin}/basic`, task: "Read the page", ...login(PASSWORD) });
    expect(read.result).toContain("Basic {{hr}}");
    expect((await open(`${origin}/calls`, "Data arrived", login(PASSWORD))).error).toBeNull();
    for (const kind of ["basic", "digest"]) {
      expect(await fetchedBy(`${origin}/${kind}/data`, login(PASSWORD))).toContain("Data arrived");
    }
    world.model.play({ decision: [decide({ type: "done", result: "Welcome", evidence: ["Welcome"] })] });
    const asked = { task: "What is the heading?", url: `${origin}/digest`, session: {}, ...login(PASSWORD) };
    await run(asked);
    expect(await run(asked)).toMatchObject({ result: "Welcome", via: "recipe" });
    expect(server.log()).not.toContain("c0rrect");
  });

  test("a password in an address works, is learned, and reaches no answer, event, webhook, prompt or log", async () => {
    const { plain, server, model } = world;
    const address = `http://ana:${encodeURIComponent(PASSWORD)}@localhost:${plain.port}/basic`;
    const masked = `http://ana:***@localhost:${plain.port}/basic`;
    const save = [
      { type: "goto", url: masked },
      { type: "fill", target: { name: "Source" }, value: masked },
      { type: "click", target: { name: "Save" } },
    ];
    model.play({ decision: [decide(...save), decide({ type: "done", evidence: ["Saved"] })] });
    const request = {
      task: `On ${address} please store that address as the source.`,
      session: {},
      webhook: `http://localhost:${plain.port}/hook`,
    };
    const runs = [await run(request), await run(request)];
    expect(runs).toMatchObject([
      { error: null, via: "model" },
      { error: null, via: "recipe" },
    ]);
    const posted = (path: string) => plain.seen.filter((each) => each.method === "POST" && each.path === path);
    // Chrome gives an address's login only once it is asked, so each form first meets a 401.
    const saved = posted("/basic").filter(({ headers }) => headers.authorization);
    expect(saved.map(({ body }) => new URLSearchParams(body).get("source"))).toEqual([address, address]);

    const job = await server.post("/jobs?wait=true", {
      url: "{{site}}",
      task: 'Fill "Source" with {{site}}, click "Save", then wait for "Saved"',
      items: [{ site: address }],
    });
    expect(job).toMatchObject({ status: "succeeded", usage: { modelCalls: 0 } });
    await until(() => posted("/hook").length === 2);
    const events = await Promise.all(runs.map(({ eventsUrl }) => Array.fromAsync(server.events(eventsUrl))));
    const paths = [`/recipes/${runs[1].recipeId}`, `/jobs/${job.id}/results`, `/runs?jobId=${job.id}`];
    const stored = await Promise.all(paths.map((path) => server.get(path)));
    const told = JSON.stringify([runs, events, stored, posted("/hook"), model.calls, server.log()]);
    expect(told).toContain(masked);
    expect(told).not.toContain("c0rrect");
    expect(told).not.toContain(btoa(`ana:${PASSWORD}`).slice(0, 16));
  });

  test("every page is told a language, and a session's user agent", async () => {
    const url = `http://localhost:${world.plain.port}/`;
    const sent = () => world.plain.seen.findLast(({ path }) => path === "/").headers;
    await open(url);
    expect(sent()["accept-language"]).toBe("en-US,en");
    await open(url, "Welcome", { session: { userAgent: "Office/1.0" } });
    expect(sent()).toMatchObject({ "user-agent": "Office/1.0", "accept-language": "en-US,en" });
  });
});

test.each([
  ["http://a.corp.test/", "corp.test", false],
  ["http://notcorp.test/", "corp.test", true],
  ["https://corp.test/", "<local>, *.corp.test", false],
  ["https://corp.test/", "corp.test:8443", true],
  ["http://10.1.2.3/", "10.0.0.0/8", false],
  ["http://shop.test/", "*", false],
  ["http://localhost:8080/", "", false],
])("%s with NO_PROXY=%s is proxied: %p", (url, NO_PROXY, isProxied) => {
  const { proxyFor } = readNetwork(readSettings({ HTTPS_PROXY: "http://proxy.test:3128", NO_PROXY }, {}));
  expect(proxyFor(new URL(url), false) !== undefined).toBe(isProxied);
});

test.each([{ EXTRA_CA_CERTS: import.meta.path }, { CLIENT_CERTS: `a.test=${import.meta.path}` }])(
  "a file that is no certificate is refused by its setting's name",
  (env) => expect(() => readNetwork(readSettings(env, {}))).toThrow(Object.keys(env)[0]),
);

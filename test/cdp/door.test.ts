import { afterAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";
import { Legwork } from "../../src/client/index.ts";
import { scratchFolder, servePages } from "../support/browser.ts";
import { startServer, until } from "../support/server.ts";

const site = servePages({
  "/": `<title>Desk</title><label>Name <input id=who></label><input type=file id=file>
    <button onclick="out.textContent = confirm('Sure?') ? 'Hello ' + who.value : 'Declined'">Greet</button><p id=out></p>
    <a href=/report>Report</a>`,
  "/other": "<title>Other</title>Another page",
  "/report": () => new Response("a,b", { headers: { "content-disposition": "attachment; filename=report.csv" } }),
});
/** On loopback like the site, but not among the hosts that the server may reach. */
const intranet = servePages({ "/": "Private" });
const running = await puppeteer.launch({
  executablePath: findChrome(process.env.CHROME_PATH),
  args: ["--disable-background-networking", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
});
const server = await startServer({
  CDP: "on",
  POOL_MIN: "0",
  ALLOW_PRIVATE_HOSTS: new URL(site.url).host,
  ATTACH_URLS: running.wsEndpoint(),
});
const legwork = new Legwork({ url: server.origin, apiKey: server.key });
const ofServer = scratchFolder();
const secretFile = join(ofServer, "server-only.txt");
await Bun.write(secretFile, "of the server");
afterAll(async () => {
  await server.close();
  await running.close();
  site[Symbol.dispose]();
  intranet[Symbol.dispose]();
});

test("Playwright and runs take turns on one page, and files pass through the session", async () => {
  await using session = await legwork.sessions.create({ cdp: true });
  const browser = await chromium.connectOverCDP(session.cdpUrl!);
  const [page] = browser.contexts()[0]!.pages();
  await page!.goto(site.url);
  await page!.getByLabel("Name").fill("Ana");

  // Playwright dismisses every dialog that it hears of, so it must not hear of a run's.
  await session.run({ actions: [{ type: "click", target: { name: "Greet" }, dialog: { accept: true } }] });
  expect(await page!.textContent("#out")).toBe("Hello Ana");
  await page!.getByLabel("Name").fill("Zoë");
  page!.once("dialog", (dialog) => dialog.accept());
  await page!.click("button");
  expect(await page!.textContent("#out")).toBe("Hello Zoë");

  await page!.setInputFiles("#file", {
    name: "mine.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("of the script"),
  });
  expect(await page!.evaluate("file.files[0].text()")).toBe("of the script");
  const [download] = await Promise.all([page!.waitForEvent("download"), page!.click("a")]);
  expect(await download.failure()).toBeNull();
  expect(await (await session.download("report.csv")).text()).toBe("a,b");

  const second = await (
    await browser.newContext({ viewport: { width: 500, height: 400 }, deviceScaleFactor: 2 })
  ).newPage();
  await second.goto(`${site.url}/other`);
  expect((await session.snapshot()).title).toBe("Other");
  expect(await new Bun.Image(await session.screenshot()).metadata()).toMatchObject({ width: 500, height: 400 });
  const leaving = new AbortController();
  const { value } = await server.events(`/sessions/${session.id}/live`, leaving).next();
  leaving.abort();
  expect(value.data).toMatchObject({ url: `${site.url}/other`, width: 500 });

  await browser.close();
  await until(async () => (await session.snapshot()).title === "Desk");
  expect((await session.snapshot()).text).toContain("Hello Zoë");
});

test("a script reaches no private host, no file and no proxy of its own", async () => {
  await using session = await legwork.sessions.create({ cdp: true });
  const browser = await puppeteer.connect({ browserWSEndpoint: session.cdpUrl });
  const page = await browser.newPage();
  const [ofPage, ofBrowser] = [await page.createCDPSession(), await browser.target().createCDPSession()];
  const file = pathToFileURL(secretFile).href;
  const refusalOf = (call: Promise<unknown>) => call.then(() => "It was done.", String);

  expect((await page.goto(intranet.url))?.status()).toBe(403);
  await page.goto(site.url);
  await page.evaluate((url) => fetch(url, { mode: "no-cors" }).catch(() => {}), intranet.url);
  for (const url of [file, `view-source:${file}`, ` FILE://${secretFile}`, "chrome://version"]) {
    expect(await refusalOf(page.goto(url))).toContain("Only http and https");
    expect(await refusalOf(ofBrowser.send("Target.createTarget", { url }))).toContain("Only http and https");
  }
  expect(await refusalOf(browser.createBrowserContext({ proxyServer: intranet.url }))).toContain("proxyServer");
  expect(await refusalOf(browser.createBrowserContext({ proxyBypassList: ["*"] }))).toContain("proxyBypassList");
  const own = await (await browser.createBrowserContext()).newPage();
  expect((await own.goto(intranet.url))?.status()).toBe(403);
  expect(intranet.requests).toEqual([]);

  const input = (await page.$("input[type=file]"))!;
  expect(await refusalOf(input.uploadFile(secretFile))).toContain('no file "server-only.txt"');
  const drop = { type: "drop", x: 5, y: 5, data: { items: [], files: [secretFile], dragOperationsMask: 1 } } as const;
  expect(await refusalOf(ofPage.send("Input.dispatchDragEvent", drop as any))).toContain("cannot be dragged");
  await session.upload(new File(["of the session"], "server-only.txt"));
  await input.uploadFile(secretFile);
  expect(await page.evaluate("file.files[0].text()")).toBe("of the session");

  await ofBrowser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: ofServer });
  await own.goto(site.url);
  await own.click("a");
  await until(async () => (await session.files()).some(({ name }) => name === "report.csv"));
  expect(readdirSync(ofServer)).toEqual(["server-only.txt"]);

  const secrets = { password: { value: "hunter2", domains: ["127.0.0.1"] } };
  for (const [path, more] of [["/runs"], ["/jobs", { items: [{}] }]] as const) {
    const body = { sessionId: session.id, actions: [site.goto()], secrets, ...more };
    expect((await server.call("POST", path, { body })).body.error.message).toContain("takes no secrets");
  }

  await session.close();
  await until(() => !browser.connected);
  await expect(puppeteer.connect({ browserWSEndpoint: session.cdpUrl })).rejects.toBeDefined();
});

test("the door is shut unless the operator and the session open it", async () => {
  await using plain = await legwork.sessions.create();
  expect(plain.cdpUrl).toBeUndefined();
  const headers = { upgrade: "websocket", connection: "upgrade" };
  expect((await server.call("GET", `/sessions/${plain.id}/cdp`, { headers })).status).toBe(403);

  const behindProxy = { host: "legwork.example.com", "x-forwarded-proto": "https" };
  const { id, cdpUrl } = await server.post("/sessions", { cdp: true }, { headers: behindProxy });
  expect(cdpUrl).toStartWith(`wss://legwork.example.com/api/v1/sessions/${id}/cdp?signature=`);
  const { search } = new URL(cdpUrl);
  for (const path of [`/sessions/${plain.id}/cdp${search}`, `/sessions/${id}${search}`, `/sessions/${id}/cdp`])
    expect((await server.call("GET", path, { as: null })).status).toBe(401);

  await using shut = await startServer({ POOL_MIN: "0" });
  expect((await shut.call("POST", "/sessions", { body: { cdp: true } })).body.error.message).toContain("CDP=on");
});

test("one session works in an attached Chrome, while another has a launched one", async () => {
  const attach = (url: string) => ({ body: { browser: { source: "attached", url, tab: "Other" } } });
  expect((await server.call("POST", "/sessions", attach(site.url))).body.error.message).toContain("ATTACH_URLS");
  const page = await running.newPage();
  await page.goto(`${site.url}/other`);
  const { id } = (await server.call("POST", "/sessions", attach(running.wsEndpoint()))).body;
  await using attached = legwork.sessions.use(id);
  await using launched = await legwork.sessions.create();
  await attached.run({ url: site.url, task: 'Fill "Name" with "Ana"' });
  expect(await page.evaluate("who.value")).toBe("Ana");
  expect((await launched.snapshot()).url).toBe("about:blank");
});

import { expect, test } from "bun:test";
import { tinyPdf } from "../gauntlet/site.ts";
import { servePages, sharedChrome } from "../support/browser.ts";
import { programs } from "../support/programs.ts";

const openTabs = sharedChrome();
const click = (name: string) => ({ type: "click", target: { name } });
const html = (body: string, init: ResponseInit = {}) =>
  new Response(body, { ...init, headers: { "content-type": "text/html", ...init.headers } });

test.each(["no-store", "max-age=60"])("reload, back and forward never send a form again (%s)", async (caching) => {
  using site = servePages({
    "/": `<form method="post" action="/pay"><button>Pay</button></form>`,
    "/pay": (request) => html(`${request.method} <a href="/end">End</a>`, { headers: { "cache-control": caching } }),
    "/end": "End",
  });
  await using page = await openTabs();
  await page.must(site.goto(), click("Pay"), click("End"), { type: "back" });
  expect(page.driver.url).toBe(`${site.url}/pay`);
  await page.must(site.goto(), click("Pay"), { type: "back" }, { type: "forward" }, site.goto(), click("Pay"), {
    type: "reload",
  });
  expect(await page.see()).toStartWith("GET");
  expect(site.requests.filter((request) => request.startsWith("POST"))).toHaveLength(3);
});

test("each way in which an address fails has its own error, and the page stays", async () => {
  using site = servePages({
    "/": "Home",
    "/broken": () => html("Oops", { status: 503 }),
    "/silent": () => new Promise(() => {}),
  });
  const dead = servePages({});
  dead[Symbol.dispose]();
  await using page = await openTabs();
  await page.must(site.goto());
  expect((await page.fails({ type: "goto", url: "file:///etc/hostname" })).code).toBe("blocked_url");
  expect((await page.fails({ type: "goto", url: "javascript:alert(1)" })).code).toBe("blocked_url");
  expect((await page.fails({ type: "goto", url: "not an address" })).code).toBe("navigation_failed");
  expect(await page.fails(dead.goto())).toMatchObject({
    code: "navigation_failed",
    message: expect.stringContaining("connection"),
  });
  expect((await page.fails({ ...site.goto("/silent"), timeoutMs: 300 })).code).toBe("timeout");
  expect((await page.fails({ type: "back" })).code).toBe("navigation_failed");
  expect(await page.see()).toBe("Home");
  expect((await page.fails(site.goto("/broken"))).message).toContain("503");
  expect((await page.must(site.goto("/missing"))).text).toContain("404");
});

test("allowedDomains holds for links, redirects, popups and frames", async () => {
  using site = servePages({
    "/": `<a href="{{other}}/out">Link</a> <a href="/hop">Hop</a> <a href="{{other}}/out" target="_blank">Popup</a><iframe src="{{other}}/out"></iframe>`,
    "/hop": (request) => Response.redirect(request.url.replace("127.0.0.1", "localhost").replace("hop", "out")),
  });
  await using page = await openTabs();
  const options = { allowedDomains: ["127.0.0.1"] };
  expect((await page.act(site.goto(), options)).result.ok).toBe(true);
  for (const name of ["Link", "Hop", "Popup"])
    expect((await page.fails(click(name), options)).code).toBe("blocked_url");
  expect(site.requests).not.toContain("GET /out");
  expect(await page.see()).toStartWith("[e");
});

test("an action reports the requests that it set off, and not the page's polling", async () => {
  using site = servePages({
    "/": `<button onclick="fetch('/save', { method: 'POST', body: 'a=1' }).then(() => document.body.append('Saved'))">Save</button>
      <script>setInterval(() => fetch('/poll', { method: 'POST' }), 30)</script>`,
    "/save": () => Bun.sleep(200).then(() => html("", { status: 500 })),
    "/poll": () => html("", { status: 500 }),
  });
  await using page = await openTabs();
  await page.must(site.goto());
  const { exchanges, result } = await page.act(click("Save"));
  expect(exchanges.filter((each) => !each.isBackground)).toMatchObject([
    { method: "POST", url: `${site.url}/save`, status: 500, body: "a=1" },
  ]);
  expect(result).toEqual({ ok: true, text: "The request POST /save was answered with 500." });
});

test("a request that outlasts the cap is said to be still loading", async () => {
  using site = servePages({
    "/": `<button onclick="fetch('/never')">Go</button>`,
    "/never": () => new Promise(() => {}),
  });
  await using page = await openTabs();
  expect((await page.must(site.goto(), click("Go"))).text).toBe("The page is still loading.");
  expect(await page.see()).toStartWith("(still loading)");
});

test("a confirm that nobody answered is dismissed, and the result says so", async () => {
  using site = servePages({ "/": `<button onclick="this.textContent = confirm('Sure?')">Go</button>` });
  await using page = await openTabs();
  expect((await page.must(site.goto(), click("Go"))).text).toContain('confirm dialog ("Sure?") was dismissed');
  expect(await page.see()).toContain('"false"');
});

test("tabs open, take the focus and close; one too many is refused", async () => {
  using site = servePages({ "/": `One <a href="/two">Two</a>`, "/two": "Second" });
  await using page = await openTabs();
  await page.must(site.goto(), { ...click("Two"), button: "middle" });
  expect(await page.see()).toMatch(/^\(tabs: 0 .*; 1 .*two \(active\)\)\nSecond/);
  await page.must({ type: "tab", op: "focus", index: 0 }, { type: "tab", op: "close", index: 1 });
  expect(await page.see()).toStartWith("One");
  expect((await page.fails({ type: "tab", op: "focus", index: 1 })).code).toBe("target_not_found");
  for (let tab = 1; tab < 20; tab++) await page.must({ type: "tab", op: "open" });
  expect((await page.fails({ type: "tab", op: "open" })).code).toBe("limit_exceeded");
});

const browsers: [string, typeof openTabs][] = [["the default Chrome", openTabs]];
if (programs.chromium) browsers.push(["a full Chrome", sharedChrome({ chromePath: programs.chromium })]);

test.each(browsers)(
  "in %s a PDF is saved as its bytes with the session's cookies, and can be read",
  async (_, open) => {
    const pdf = tinyPdf("Total 41.20");
    using site = servePages({
      "/": `<title>Bills</title><script>document.cookie = "in=1"</script><a href="/bill.pdf" target="_blank">Bill</a> <a href="/viewer">View</a> <a href="/viewer" target="_blank">Tab</a>`,
      "/viewer": `<iframe src="/bill.pdf"></iframe><button onclick="this.textContent = 'Pressed'">Press</button>`,
      "/bill.pdf": (request) =>
        request.headers.get("cookie")
          ? new Response(pdf, { headers: { "content-type": "application/pdf" } })
          : html("<input type=password>"),
    });
    await using page = await open();
    expect((await page.fails({ type: "download", url: `${site.url}/bill.pdf` })).message).toContain("sign-in");
    await page.must(site.goto());
    for (const action of [
      { type: "download", target: { name: "Bill" } },
      { type: "download", url: `${site.url}/bill.pdf` },
      site.goto("/bill.pdf"),
      { type: "pdf" },
    ]) {
      expect(await Bun.file((await page.must(action)).file.url).text()).toBe(pdf);
    }
    expect((await page.must({ type: "read" })).text).toBe("Total 41.20");
    for (const action of [click("Bill"), site.goto("/bill.pdf")])
      expect((await page.fails(action, { downloads: "deny" })).code).toBe("blocked_download");

    const printed = await page.must(site.goto(), { type: "download" });
    expect(printed).toMatchObject({ file: { name: "Bills.pdf" }, text: expect.stringContaining("printed") });
    expect((await page.must({ type: "download", target: { name: "View" } })).file.name).toBe("bill.pdf");
    // In a full Chrome a tab in the background takes no clicks.
    await page.must(
      site.goto(),
      click("Tab"),
      click("Press"),
      { type: "tab", op: "focus", index: 0 },
      click("View"),
      click("Press"),
    );
    expect(await page.see()).toContain("Pressed");
  },
);

test("workers run, and a document that a script has emptied can be looked at", async () => {
  using site = servePages({
    "/": `<button onclick="document.open()">Wipe</button>
      <script>new Worker(URL.createObjectURL(new Blob(["postMessage(1)"]))).onmessage = () => document.body.append("Worked")</script>`,
  });
  await using page = await openTabs();
  await page.must(site.goto(), { type: "wait", text: "Worked" }, click("Wipe"), { type: "read" });
  expect(await page.see()).toBe("(the page is empty)");
});

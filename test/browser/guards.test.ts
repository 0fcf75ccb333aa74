import { expect, test } from "bun:test";
import { Redactor } from "../../src/base/redactor.ts";
import { servePages, sharedChrome } from "../support/browser.ts";
import { until } from "../support/server.ts";

const redactor = new Redactor();
redactor.add("key", "s3cr&t value");
const openTabs = sharedChrome({}, redactor);
const fill = (name: string, value: string) => ({ type: "fill", target: { name }, value });

test("a secret is typed only where the field's own frame is on its list", async () => {
  using site = servePages({
    "/": `<input aria-label="Own"><iframe src="{{other}}/frame"></iframe>`,
    "/frame": `<input aria-label="Foreign">`,
  });
  await using page = await openTabs();
  const options = { secretDomains: [["127.0.0.1"]] };
  await page.must(site.goto());
  expect((await page.fails(fill("Foreign", "s3cr&t value"), options)).code).toBe("blocked_secret");
  await page.must({ type: "click", target: { name: "Foreign" } });
  expect((await page.fails({ type: "type", text: "s3cr&t value" }, options)).code).toBe("blocked_secret");
  expect((await page.act(fill("Own", "s3cr&t value"), options)).result.ok).toBe(true);
  expect(await page.see()).toMatch(/"Own" filled\]\n.*"Foreign" =""/);
});

test("an echoed secret is in no text, and its picture does not depend on it", async () => {
  redactor.add("other", "0th3r-secret");
  const echo = (text: string) =>
    `<p style="width: 300px">Hello ${text}</p><input style="caret-color: transparent" value="${text}"><a href="/?k=${encodeURIComponent(text.replace("amp;", ""))}">${"x".repeat(155)}${text}</a>`;
  using site = servePages({
    "/a": echo("s3cr&amp;t value"),
    "/b": echo("0th3r-secret").replace(/<a.*/, ""),
    "/c": echo("s3cr&amp;t value").replace(/<a.*/, ""),
  });
  await using page = await openTabs();
  const { text } = await page.must(site.goto("/a"), { type: "read" });
  expect(text).toContain("Hello {{key}}");
  expect(text + (await page.see()) + JSON.stringify(await page.driver.inspect())).not.toMatch(/xs3|s3cr/);
  const pictures = [];
  for (const path of ["/b", "/c"])
    pictures.push(await page.must(site.goto(path)).then(() => page.driver.screenshot("png")));
  expect(Bun.hash(pictures[0]!.bytes)).toBe(Bun.hash(pictures[1]!.bytes));
});

test("nothing is sent before the caller agrees, and what it agreed to is what is pressed", async () => {
  const rows = (names: string[]) =>
    names.map((name) => `<tr><td>${name}<td><button onclick="fetch('/${name}')">Delete</button>`).join("");
  using site = servePages({
    "/": `<table id="list">${rows(["Ann", "Bo"])}</table><script>new EventSource("/swap").onmessage = () => {
      list.innerHTML = \`${rows(["Cy", "Bo"])}\`; fetch("/swapped") }</script>`,
    "/swap": () => swap.promise,
    "/swapped": () => new Response(),
  });
  const swap = Promise.withResolvers<Response>();
  await using page = await openTabs();
  await page.must(site.goto());
  const first = { type: "click", target: { name: "Delete", nth: 0 } };
  let intent: any;
  const refusal = new Error("No.");
  const refuse = async (given: unknown) => {
    intent = given;
    throw refusal;
  };
  expect(await page.act(first, { beforeSend: refuse }).catch((error) => error)).toBe(refusal);
  expect(intent).toMatchObject({
    maySubmit: true,
    target: {
      name: "Delete",
      row: { texts: ["Ann", "Delete"], count: 2 },
      locators: [{ name: "Delete", near: "Ann" }],
    },
  });
  const swapRows = async () => {
    swap.resolve(new Response("data: now\n\n", { headers: { "content-type": "text/event-stream" } }));
    await until(() => site.requests.includes("GET /swapped"));
  };
  expect((await page.fails(first, { beforeSend: swapRows })).code).toBe("target_stale");
  expect(site.requests).toEqual(["GET /", "GET /swap", "GET /swapped"]);
});

test("a field that saves as it is left does so after a slow approval too", async () => {
  using site = servePages({ "/": `<label>Name <input onchange="fetch('/save')"></label>` });
  await using page = await openTabs();
  await page.must(site.goto());
  await page.act({ type: "fill", target: { name: "Name" }, value: "Ana" }, { beforeSend: () => Bun.sleep(80) });
  expect(site.requests).toContain("GET /save");
});

test("a stop ends a wait at once, and the tabs work afterwards", async () => {
  using site = servePages({ "/": "Here" });
  await using page = await openTabs();
  await page.must(site.goto());
  const stopped = page.act({ type: "wait", text: "Never", timeoutMs: 600_000 }, { signal: AbortSignal.timeout(50) });
  expect((await stopped.catch((error) => error)).name).toBe("TimeoutError");
  expect(await page.see()).toBe("Here");
});

test("a value that a field would cut is refused, and the old one stays", async () => {
  using site = servePages({
    "/": `<input aria-label="Short" value="old" oninput="value = value.slice(0, 5)"><input aria-label="Day" type="date" value="2031-01-01"><input aria-label="Five" maxlength="5">`,
  });
  await using page = await openTabs();
  await page.must(site.goto(), { type: "click", target: { name: "Five" } });
  for (const action of [
    { type: "type", text: "0123456789" },
    fill("Short", "0123456789"),
    fill("Day", "03/04/2031"),
    fill("Day", "2031-02-30"),
    { type: "press", key: "Entre" },
  ]) {
    expect((await page.fails(action)).code).toBe("value_rejected");
  }
  expect(await page.see()).toMatch(/="old".*="2031-01-01"/);
});

test("a watcher gets pictures, and a person's input reaches the page", async () => {
  using site = servePages({
    "/": `<input aria-label="Code" style="position: absolute; inset: 0; width: 200px; height: 50px">`,
  });
  await using page = await openTabs();
  await page.must(site.goto());
  const frame = Promise.withResolvers<any>();
  const stop = page.driver.watch(frame.resolve);
  expect(await frame.promise).toMatchObject({ jpeg: expect.stringMatching(/^\/9j/), width: 1280, url: `${site.url}/` });
  stop();
  for (const op of ["down", "up"] as const) await page.driver.input({ type: "mouse", op, x: 20, y: 20 }, page.files);
  await page.driver.input({ type: "text", text: "42" }, page.files);
  await page.driver.input({ type: "key", key: "Backspace" }, page.files);
  expect(await page.see()).toContain('="4"');
});

test("select never presses a submit button, and a field with no label answers to its name attribute", async () => {
  using site = servePages({
    "/": `<form method="post"><textarea name="page_text"></textarea><button>Send</button></form>`,
  });
  await using page = await openTabs();
  await page.must(site.goto(), fill("Page text", "a"));
  const { code } = await page.fails({ type: "select", target: { name: "Send" }, option: "A", timeoutMs: 100 });
  expect(code).toBe("target_not_found");
  expect(site.requests).toEqual(["GET /"]);
});

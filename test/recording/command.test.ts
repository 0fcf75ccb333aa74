import { expect, test } from "bun:test";
import puppeteer from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";
import { scratchFolder } from "../support/browser.ts";
import { bareEnv, MAIN } from "../support/cli.ts";
import { until } from "../support/server.ts";
import { serveOffice } from "./site.ts";

test("`legwork record --attach` records in the person's own tab, and takes edits from the terminal", async () => {
  using site = serveOffice();
  const args = ["--disable-background-networking", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  await using chrome = await puppeteer.launch({ executablePath: findChrome(process.env.CHROME_PATH), args });
  const tab = await chrome.newPage();
  await tab.goto(`${site.url}/short`);
  const flags = ["--attach", `http://${new URL(chrome.wsEndpoint()).host}`, "--tab", "/short", "--json"];
  await using command = Bun.spawn([process.execPath, MAIN, "record", "Add {{name}}", ...flags], {
    cwd: scratchFolder(),
    env: bareEnv(),
    stdio: ["pipe", "pipe", "pipe"],
  });
  let said = "";
  async function listen() {
    for await (const text of command.stderr.pipeThrough(new TextDecoderStream())) said += text;
  }
  void listen();
  await until(() => said.includes("Recording."));

  await tab.click(".first");
  await tab.keyboard.type("Ana\n");
  const [, id] = await until(() => /(\d+) +Fill “Full name”/.exec(said));
  await until(() => said.includes("accepted"));
  command.stdin.write(`n ${id} name\n\n`);
  await command.stdin.end();
  const recipe = JSON.parse((await command.stdout.text()) || JSON.stringify(said));
  expect(recipe).toMatchObject({ origin: "recorded", task: "Add {{name}}", vars: ["name"] });
  expect(recipe.steps.at(-1).receipts).toMatchObject([{ exchange: { method: "POST" } }]);
});

import puppeteer from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** A person at the console, in a Chrome of their own, who finds things by their names. */
export async function openViewer(origin: string, downloadPath: string) {
  const browser = await puppeteer.launch({
    executablePath: findChrome(process.env.CHROME_PATH),
    pipe: true,
    args: [...QUIET, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    defaultViewport: { width: 1440, height: 900 },
    downloadBehavior: { policy: "allow", downloadPath },
  });
  const page = await browser.newPage();
  // Spinners are costly to draw without a GPU.
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  page.setDefaultTimeout(40_000);
  /** Script errors, CSP violations and requests to other origins. */
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(origin) && faults.push(request.url()),
  );
  page.on("dialog", (dialog) => dialog.accept());

  const named = (name: string, role = "") => page.locator(`aria/${name}${role && `[role="${role}"]`}`);
  const text = () => page.evaluate(() => document.body.innerText);
  async function until(wanted: string, present: boolean) {
    const holds = (part: string, should: boolean) => document.body.innerText.includes(part) === should;
    await page.waitForFunction(holds, { polling: 50 }, wanted, present).catch(async () => {
      throw new Error(`"${wanted}" is ${present ? "not" : "still"} on the page:\n${await text()}`);
    });
  }
  return {
    page,
    faults,
    named,
    text,
    sees: (wanted: string) => until(wanted, true),
    loses: (wanted: string) => until(wanted, false),
    press: (name: string) => named(name, "button").click(),
    follow: (name: string) => named(name, "link").click(),
    pick: (words: string) => page.locator(`text/${words}`).click(),
    async type(name: string, value: string) {
      await named(name, "textbox").click({ count: 3 });
      await page.keyboard.sendCharacter(value);
    },
    choose: async (path: string) => (await page.waitForSelector("input[type=file]"))!.uploadFile(path),
    close: () => browser.close(),
  };
}

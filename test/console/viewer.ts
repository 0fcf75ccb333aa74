import puppeteer, { type Page } from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** A person at the console, in a Chrome of their own, who finds things by their names. */
export async function openViewer(origin: string, downloadPath: string) {
  const browser = await puppeteer.launch({
    executablePath: findChrome(process.env.CHROME_PATH),
    pipe: true,
    // A wait has its own time limit.
    protocolTimeout: 0,
    args: [...QUIET, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    defaultViewport: { width: 1440, height: 900 },
    downloadBehavior: { policy: "allow", downloadPath },
  });
  return { ...(await viewerOf(await browser.newPage(), origin)), close: () => browser.close() };
}

/** One tab of theirs. */
export async function viewerOf(page: Page, origin: string) {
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
  /** What the console has asked, and how the next questions are answered. */
  const dialogs = { asked: [] as string[], accept: true };
  page.on(
    "dialog",
    (dialog) => dialogs.asked.push(dialog.message()) && (dialogs.accept ? dialog.accept() : dialog.dismiss()),
  );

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
    dialogs,
    named,
    text,
    sees: (wanted: string) => until(wanted, true),
    loses: (wanted: string) => until(wanted, false),
    press: (name: string) => named(name, "button").click(),
    follow: (name: string) => named(name, "link").click(),
    pick: (words: string) => page.locator(`text/${words}`).click(),
    async type(name: string, value: string) {
      await named(name, "textbox").click();
      await page.keyboard.press("Home", { commands: ["SelectAll"] });
      await page.keyboard.sendCharacter(value);
    },
    choose: async (path: string) => (await page.waitForSelector("input[type=file]"))!.uploadFile(path),
    tick: (name: string) => named(name, "checkbox").click(),
    async select(name: string, label: string) {
      const list = await named(name, "combobox").waitHandle();
      const find = (select, wanted) => [...select.options].find(({ text }) => text.startsWith(wanted))?.value;
      await list.select(await (await page.waitForFunction(find, {}, list, label)).jsonValue());
    },
    valueIn: (name: string, role = "textbox") =>
      named(name, role)
        .map((field: any) => field.value)
        .wait(),
  };
}

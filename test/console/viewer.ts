import puppeteer, { type Page } from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const POLL_MS = 100;

const selectorOf = (name: string, role: string) => `aria/${name}${role && `[role="${role}"]`}`;

/** A person at the console, in a Chrome of their own, who finds things by their names. */
export async function openViewer(origin: string, downloadPath: string) {
  const browser = await puppeteer.launch({
    executablePath: findChrome(process.env.CHROME_PATH),
    pipe: true,
    // A wait has its own time limit.
    protocolTimeout: 0,
    args: [...QUIET, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    defaultViewport: { width: 1280, height: 800 },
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

  const named = (name: string, role = "") => page.locator(selectorOf(name, role));
  const text = () => page.evaluate(() => document.body.innerText);
  /** A locator waits by asking the accessibility tree at every frame, which keeps a core busy. */
  async function finds(name: string, role = "") {
    const deadline = Date.now() + page.getDefaultTimeout();
    while (!(await page.$(selectorOf(name, role)))) {
      if (Date.now() > deadline) throw new Error(`No ${role} "${name}" is on the page:\n${await text()}`);
      await Bun.sleep(POLL_MS);
    }
    return named(name, role);
  }
  async function until(wanted: string, present: boolean) {
    const holds = (part: string, should: boolean) => document.body.innerText.includes(part) === should;
    await page.waitForFunction(holds, { polling: POLL_MS }, wanted, present).catch(async () => {
      throw new Error(`"${wanted}" is ${present ? "not" : "still"} on the page:\n${await text()}`);
    });
  }
  return {
    page,
    faults,
    dialogs,
    named,
    finds,
    text,
    sees: (wanted: string) => until(wanted, true),
    loses: (wanted: string) => until(wanted, false),
    press: async (name: string) => (await finds(name, "button")).click(),
    follow: async (name: string) => (await finds(name, "link")).click(),
    pick: (words: string) => page.locator(`text/${words}`).click(),
    async type(name: string, value: string) {
      await (await finds(name, "textbox")).click();
      await page.keyboard.press("Home", { commands: ["SelectAll"] });
      await page.keyboard.sendCharacter(value);
    },
    choose: async (path: string) => (await page.waitForSelector("input[type=file]"))!.uploadFile(path),
    tick: async (name: string) => (await finds(name, "checkbox")).click(),
    async select(name: string, label: string) {
      const list = await (await finds(name, "combobox")).waitHandle();
      const find = (select, wanted) => [...select.options].find(({ text }) => text.startsWith(wanted));
      const option = await page.waitForFunction(find, { polling: POLL_MS }, list, label);
      await list.select(await option.evaluate(({ value }) => value));
    },
    valueIn: (name: string, role = "textbox") =>
      named(name, role)
        .map((field: any) => field.value)
        .wait(),
  };
}

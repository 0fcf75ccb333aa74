import type { Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import { chooseIn, dropOn } from "../input/files.ts";
import { unlessGone } from "../tabs/frame.ts";
import { downloadsDenied } from "../tabs/rules.ts";
import { readyFrames } from "../view/frames.ts";
import { takePicture } from "../view/observe.ts";
import { open } from "./navigate.ts";
import { aimAt } from "./pointer.ts";
import { beginInFrames, finishDownloads, settle } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention, notReady } from "./target-errors.ts";
import { clickLocated, pointing, pressUntilHit, reach } from "./targeting.ts";

const DOWNLOAD_START_MS = 10_000;
/** A page that opens in place of a file may still start one: "your download will begin shortly". */
const LANDING_PAGE_MS = 1500;
const CHOOSER_MS = 2000;
const PRINT_MS = 30_000;

/** Clicks a button and catches the file chooser that it opens. */
async function chooserBehind(step: Step, button: Located): Promise<Protocol.Page.FileChooserOpenedEvent | undefined> {
  const { session } = button.frame;
  let chooser: Protocol.Page.FileChooserOpenedEvent | undefined;
  const opened = (event: typeof chooser): void => {
    chooser = event;
    step.tabs.changed();
  };
  session.on("Page.fileChooserOpened", opened);
  await session.send("Page.setInterceptFileChooserDialog", { enabled: true });
  try {
    await clickLocated(step, button);
    await step.tabs.until(() => chooser !== undefined, CHOOSER_MS, step.signal);
    return chooser;
  } finally {
    session.off("Page.fileChooserOpened", opened);
    await session.send("Page.setInterceptFileChooserDialog", { enabled: false });
  }
}

async function dropFiles(step: Step, zone: Located, files: string[]): Promise<void> {
  const aim = await aimAt(zone, "hover", false);
  if (aim.state !== "ready") throw await notReady(zone, aim);
  await dropOn(zone, aim.point, files);
  await zone.frame.call("nextFrame");
  await settle(step, zone.frame);
}

export async function upload(step: Step, { target, files: names }: ActionOf<"upload">): Promise<void> {
  const files: string[] = [];
  for (const name of names) {
    const path = await step.options.files.pathOf(name);
    if (!path)
      throw new LegworkError("file_not_found", `There is no file ${quote(name)}; put it in the session's files first.`);
    files.push(path);
  }
  const found = await reach(step, target, { purpose: "upload", maySubmit: true });
  const { tab, frame } = found;
  const handle = await frame.call("controlWithin", found.handle, "input[type=file]", 1);
  if (handle === null && (await frame.call("takesOnlyDrops", found.handle))) return dropFiles(step, found, files);
  const refuse = async (why: string): Promise<Error> => rejected(`${await mention(found)} ${why}.`);
  let input: { objectId: string } | { backendNodeId: number };
  if (handle === null) {
    const { backendNodeId, mode } = (await chooserBehind(step, found)) ?? {};
    if (backendNodeId === undefined) throw await refuse("opens no file chooser");
    if (mode === "selectSingle" && files.length > 1) throw await refuse("takes one file only");
    input = { backendNodeId };
  } else {
    if (await frame.call("isDisabled", handle)) throw await notReady(found, { state: "disabled" });
    const complaint = await frame.call("refusesFiles", handle, names);
    if (complaint) throw await refuse(complaint);
    input = { objectId: await frame.objectOf(handle) };
  }
  beginInFrames(tab);
  await chooseIn(tab, frame.session, input, files);
  await settle(step, frame);
}

async function print(step: Step): Promise<void> {
  const tab = await step.tab();
  const frames = step.tabs.pageContext.secrets() ? await readyFrames(tab) : [];
  await Promise.all(frames.map((frame) => unlessGone(frame.call("maskSecrets", true))));
  const { data } = await tab
    .send("Page.printToPDF", { printBackground: true }, PRINT_MS)
    .finally(() => Promise.all(frames.map((frame) => unlessGone(frame.call("maskSecrets", false)))));
  const { title } = await tab.main.call("inspect");
  const safeTitle = title.replace(/[^\p{L}\p{N} ._-]+/gu, " ").trim();
  const name = `${safeTitle.slice(0, 80) || "page"}.pdf`;
  step.files.push(
    await step.options.files.save(name, new Blob([Uint8Array.fromBase64(data)], { type: "application/pdf" })),
  );
}

/** Saves what the tab shows: a PDF as its own bytes, and a page by printing it. */
async function saveShown(step: Step): Promise<void> {
  const tab = await step.tab();
  const source = tab.embeddedPdf ?? (await tab.main.call("shownFile"));
  if (source) {
    step.tabs.rules.saving = true;
    return open(step, source);
  }
  await print(step);
  step.notes.push("There was no file to save, so the page was printed.");
}

export async function download(step: Step, { target, url }: ActionOf<"download">): Promise<void> {
  const { tabs } = step;
  if (step.options.downloads === "deny") throw downloadsDenied();
  if (!target && !url && tabs.pdf) return void step.files.push(tabs.pdf.file);
  const start = await step.tab();
  const { documents } = start;
  const moved = (): boolean => tabs.active !== start || start.documents > documents;
  tabs.rules.saving = true;
  try {
    if (target) await pressUntilHit(step, () => reach(step, target, pointing("click")));
    else if (url) await open(step, url);
    if (step.files.length === 0 && (target || url)) {
      const { embeddedPdf, main } = await step.tab();
      const embedded = embeddedPdf !== undefined;
      // A blank popup is often opened at once, and sent to the file when that is ready.
      const hasLanded = moved() && main.url !== "about:blank";
      await tabs.until(
        () => tabs.downloads.count > 0 || embedded,
        hasLanded ? LANDING_PAGE_MS : step.limit(DOWNLOAD_START_MS),
        step.signal,
      );
      await finishDownloads(step);
    }
    if (step.files.length > 0) return;
    if (tabs.downloads.count > 0)
      throw new LegworkError("timeout", "The download has not finished; it will be saved by a later action.");
    if (target && !moved()) throw new LegworkError("timeout", "That was clicked, but no download began.");
    const tab = await step.tab();
    if ((tab.status ?? 0) >= 400)
      throw new LegworkError("navigation_failed", `There is no file: the site answered ${tab.status}.`);
    if (moved() && (await tab.main.call("asksForPassword")))
      throw new LegworkError("navigation_failed", "A sign-in page came in place of the file; sign in first.");
    await saveShown(step);
  } finally {
    tabs.rules.saving = false;
  }
}

export async function savePdf(step: Step): Promise<void> {
  if (step.tabs.pdf) step.files.push(step.tabs.pdf.file);
  else if (step.options.downloads === "deny") throw downloadsDenied();
  else await print(step);
}

export async function screenshot(step: Step): Promise<void> {
  const { bytes, type } = await takePicture(step.tabs, await step.tab(), "png");
  step.files.push(await step.options.files.save("screenshot.png", new Blob([bytes], { type })));
}

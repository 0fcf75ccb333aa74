import { messageOf } from "../../base/errors.ts";
import type { BrowserSource } from "../types.ts";
import { BARE, crashed, takeControl } from "./control.ts";
import { makeFolder, removeFolder } from "./folders.ts";
import type { ChromeProcess } from "./launch.ts";

/** Connects to a Chrome that is already running and is not ours. */
export async function attachChrome(
  { url, tab }: Extract<BrowserSource, { source: "attached" }>,
  dataDir: string,
): Promise<ChromeProcess> {
  const { connect } = await import("puppeteer");
  const where = url.startsWith("ws") ? { browserWSEndpoint: url } : { browserURL: url };
  const browser = await connect({ ...BARE, ...where }).catch((error: unknown) => {
    throw crashed(`No Chrome answers at ${url} (${messageOf(error)}). Start it with --remote-debugging-port.`);
  });
  const folder = await makeFolder(dataDir);
  const close = async (): Promise<void> => {
    await browser.disconnect();
    await removeFolder(folder);
  };
  // Where downloads go is set for the whole browser, so only the shell, which has no user and no folder, is told.
  const hasNoUser = (await browser.version()).startsWith("Headless");
  return { source: "attached", tab, ...(await takeControl(browser)), ...(hasNoUser && { downloadDir: folder }), close };
}

import type { ConnectionTransport } from "puppeteer";
import { unlessAborted } from "../../base/deadline.ts";
import { BROWSER_SESSION, type CdpMessage } from "../../contract/relay.ts";
import { BARE, takeControl } from "../chrome/control.ts";
import { makeFolder, removeFolder } from "../chrome/folders.ts";
import type { ChromeProcess } from "../chrome/launch.ts";
import type { Relay } from "../types.ts";

const BROWSER = { targetId: BROWSER_SESSION, type: "browser", title: "", url: "", attached: true };
/** Downloads are taken from the tab, so the browser need not be told of them. */
const NEEDLESS = ["Browser.setDownloadBehavior", "Browser.cancelDownload"];

/** What a Chrome would say to the calls by which Puppeteer connects. An extension has no such level. */
function openingAnswers({ id, sessionId, method, params }: CdpMessage): CdpMessage[] {
  const answer = (result: object): CdpMessage => ({ id, sessionId, result });
  if (method === "Target.getBrowserContexts") return [answer({ browserContextIds: [] })];
  if (method === "Target.setDiscoverTargets" && params?.discover)
    return [{ method: "Target.targetCreated", params: { targetInfo: BROWSER } }, answer({})];
  if (method !== "Target.attachToTarget") return [answer({})];
  const attached = { sessionId: BROWSER_SESSION, targetInfo: BROWSER, waitingForDebugger: false };
  return [{ method: "Target.attachedToTarget", params: attached }, answer({ sessionId: BROWSER_SESSION })];
}

/** A handed-over tab and those that it opens, as a Chrome that has no others. */
export async function borrowRelayed(relay: Relay, dataDir: string, signal?: AbortSignal): Promise<ChromeProcess> {
  // One message a turn of the event loop, as from a pipe, so that an answer is dealt with before the next event.
  const deliver = (message: CdpMessage): void =>
    void setImmediate(async () => {
      try {
        await transport.onmessage?.(JSON.stringify(message));
      } catch {
        // Whoever holds the session's token can send anything here, and that must not bring the server down.
        attachment.end();
      }
    });
  // The browser's own level is never the extension's to speak for.
  const isOfTab = ({ sessionId, method }: CdpMessage): boolean => Boolean(sessionId) && !method?.startsWith("Browser.");
  const transport: ConnectionTransport = {
    send(text) {
      const message: CdpMessage = JSON.parse(text);
      if (message.sessionId && !NEEDLESS.includes(message.method ?? "")) attachment.send(message);
      else openingAnswers(message).forEach(deliver);
    },
    close: () => attachment.end(),
  };
  const { connect } = await import("puppeteer");
  const attachment = await relay.begin((message) => isOfTab(message) && deliver(message), signal);
  const folder = await makeFolder(dataDir);
  const close = async (): Promise<void> => {
    attachment.end();
    await removeFolder(folder);
  };
  attachment.ended.addEventListener("abort", () => setImmediate(() => transport.onclose?.()));
  try {
    const { root } = await unlessAborted(connect({ ...BARE, transport }).then(takeControl), attachment.ended);
    return { source: "relayed", root, gone: attachment.ended, downloadDir: folder, close };
  } catch (error) {
    await close();
    throw error;
  }
}

// A relayed browser saves to another machine's disk, so what it would download is read through the protocol.
import { appendFile } from "node:fs/promises";
import { unescape as unescapeText } from "node:querystring";
import { parse } from "content-disposition";
import type { CDPSession, Protocol } from "puppeteer";
import { KEPT_FILES } from "../../page/hook/channel.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";

const PIECE_BYTES = 2 ** 20;
const KEPT = `window[Symbol.for(${JSON.stringify(KEPT_FILES)})]`;
const READ_PIECE = `function (from, to) {
  const reader = new FileReader();
  reader.readAsDataURL(this.slice(from, to));
  return new Promise((resolve) => (reader.onloadend = () => resolve(reader.result?.replace(/^.*,|^data:$/, ""))));
}`;

/** Tells the set's downloads what Chrome would have told of one of its own. */
async function save(tab: Tab, suggestedFilename: string, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  const { downloads } = tab.owner;
  const guid = crypto.randomUUID();
  let receivedBytes = 0;
  const tell = (state: Protocol.Browser.DownloadProgressEvent["state"]): void =>
    downloads.progress({ guid, state, receivedBytes, totalBytes: receivedBytes });
  downloads.begin({ guid, suggestedFilename, frameId: tab.id, url: "" });
  try {
    for await (const piece of pieces) {
      const path = downloads.pathOf(guid);
      if (!path) return;
      await appendFile(path, piece);
      receivedBytes += piece.length;
      tell("inProgress");
    }
    tell("completed");
  } catch {
    tell("canceled");
  }
}

async function* piecesOfAnswer(session: CDPSession, requestId: string): AsyncGenerator<Uint8Array> {
  const { stream: handle } = await session.send("Fetch.takeResponseBodyAsStream", { requestId });
  for (let isOver = false; !isOver; ) {
    const { data, base64Encoded, eof } = await session.send("IO.read", { handle, size: PIECE_BYTES });
    isOver = eof;
    yield Buffer.from(data, base64Encoded ? "base64" : "utf8");
  }
  await session.send("IO.close", { handle });
}

/** As Chrome names a file: by its header, else by the link that asked for it, else by its address. */
async function nameOf(tab: Tab, event: Protocol.Fetch.RequestPausedEvent, disposition: string): Promise<string> {
  const { filename } = parse(disposition).parameters;
  const frame = filename || event.networkId ? undefined : tab.frames.get(event.frameId);
  const ofLink: unknown = (await frame?.evaluateInPage(`${KEPT}.latestName()`).catch(() => undefined))?.value;
  const written = filename || String(ofLink ?? "") || new URL(event.request.url).pathname.split("/").at(-1);
  const name = unescapeText(written || "download");
  const isPdf = event.responseHeaders?.some(({ value }) => value.startsWith("application/pdf"));
  return isPdf && !name.includes(".") ? `${name}.pdf` : name;
}

/** Takes an answer that the gate has stopped. The browser itself saves nothing, and its page stays. */
export async function fetchAnswer(
  session: CDPSession,
  tab: Tab,
  event: Protocol.Fetch.RequestPausedEvent,
  disposition: string,
): Promise<void> {
  const { requestId } = event;
  await save(tab, await nameOf(tab, event, disposition), piecesOfAnswer(session, requestId));
  await session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
}

/** The frames that may have made the file at a `blob:` address. */
function makersOf(tab: Tab, url: string): Frame[] {
  const frames = [tab, ...(tab.opener ? [tab.opener] : [])].flatMap(({ frames }) => frames.all);
  return frames.filter(({ origin }) => url.startsWith(`blob:${origin}/`));
}

/** The browser shows such a file in its own viewer, where no extension may go. */
async function saveIfPdf(tab: Tab, url: string): Promise<void> {
  const makers = makersOf(tab, url);
  const type = await makers[0]?.evaluateInPage(`${KEPT}.blobAt(${JSON.stringify(url)}).then((blob) => blob.type)`);
  if (type?.value !== "application/pdf") return;
  tab.owner.journal.promised.tab = undefined;
  await save(tab, `${url.split("/").at(-1)}.pdf`, piecesOfPageFile(makers, url));
}

async function* piecesOfPageFile(frames: Frame[], url: string): AsyncGenerator<Uint8Array> {
  if (url.startsWith("data:")) return yield await (await fetch(url)).bytes();
  if (!url.startsWith("blob:")) throw new Error("It went past the gate, and is not asked for twice.");
  for (const frame of frames) {
    const { objectId, className } = await frame.evaluateInPage(`${KEPT}.blobAt(${JSON.stringify(url)})`);
    if (className !== "Blob" && className !== "File") continue;
    for (let from = 0; ; from += PIECE_BYTES) {
      const range = [{ value: from }, { value: from + PIECE_BYTES }];
      const call = { objectId, functionDeclaration: READ_PIECE, arguments: range, awaitPromise: true };
      const piece = Uint8Array.fromBase64((await frame.session.send("Runtime.callFunctionOn", call)).result.value);
      yield piece;
      if (piece.length < PIECE_BYTES) return;
    }
  }
  throw new Error("No frame has the file.");
}

/** Copies the files that the page makes by itself. Those the browser saves as well. */
export function fetchPageFiles(session: CDPSession, tab: Tab): void {
  session.on("Page.downloadWillBegin", ({ url, suggestedFilename }) => {
    void save(tab, suggestedFilename, piecesOfPageFile(makersOf(tab, url), url));
  });
  // The page may have gone meanwhile.
  session.on("Page.windowOpen", ({ url }) => saveIfPdf(tab, url).catch(() => undefined));
}

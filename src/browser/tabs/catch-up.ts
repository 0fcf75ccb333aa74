import type { CDPSession, Protocol } from "puppeteer";
import type { Frame } from "./frame.ts";
import type { Tab } from "./tab.ts";

/** The sessions whose pages were running before we came to them. */
export const joinedLate = new WeakSet<CDPSession>();

/** Adding no listener changes nothing, but the hook takes note. `getEventListeners` is the DevTools console's. */
const REPEAT_LISTENERS = `(function visit(root) {
  for (const node of [root, ...root.querySelectorAll("*"), ...(root === document ? [window] : [])]) {
    for (const type in getEventListeners(node)) node.addEventListener(type, null);
    if (node.shadowRoot) visit(node.shadowRoot);
  }
})(document)`;
const OPEN_SOCKETS = `function () {
  return this.filter((socket) => { try { return socket.readyState < 2; } catch {} }).map((socket) => socket.url);
}`;

/** The protocol tells only of the sockets that open from now on, so the page's heap is searched for the others. */
async function findSockets(tab: Tab, frame: Frame): Promise<void> {
  const { session } = frame;
  const { objectId: prototypeObjectId } = await frame.evaluateInPage("WebSocket.prototype");
  if (!prototypeObjectId) return;
  const { objectId } = (await session.send("Runtime.queryObjects", { prototypeObjectId })).objects;
  const call = { objectId, functionDeclaration: OPEN_SOCKETS, returnByValue: true };
  const urls: unknown = (await session.send("Runtime.callFunctionOn", call)).result.value;
  for (const url of Array.isArray(urls) ? urls : []) tab.earlierSockets.add(String(url));
}

async function catchUpIn(tab: Tab, frame: Frame): Promise<void> {
  // The page script must be there before the hook greets it.
  await frame.call("begin");
  for (const script of tab.scriptsOfPage) await frame.evaluateInPage(script);
  if (!frame.url.startsWith("http") && !frame.parent) return;
  await Promise.all([frame.evaluateInPage(REPEAT_LISTENERS, true), findSockets(tab, frame)]);
}

/** Enters the frames that a session has already, since no event will tell of them. */
export async function enterFrames(tab: Tab, session: CDPSession): Promise<Frame[]> {
  const enter = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): Frame[] => {
    const { id, parentId, url, urlFragment = "", unreachableUrl } = frame;
    const entered = tab.frames.moveTo(session, id, parentId);
    if (url && !unreachableUrl) entered.url = url + urlFragment;
    return [entered, ...childFrames.flatMap(enter)];
  };
  return enter((await session.send("Page.getFrameTree")).frameTree);
}

/** Does for frames that have loaded already what their loading would have done, without loading them again. */
export async function catchUp(tab: Tab, frames: Frame[]): Promise<void> {
  // A document that goes meanwhile is followed by one that needs none of this.
  await Promise.allSettled(frames.map((frame) => catchUpIn(tab, frame)));
}

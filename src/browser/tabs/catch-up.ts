import type { CDPSession, Protocol } from "puppeteer";
import { EVENTS } from "../../page/hook/channel.ts";
import type { Frame } from "./frame.ts";
import type { Tab } from "./tab.ts";

/** The sessions whose pages were running before we came to them. */
export const joinedLate = new WeakSet<CDPSession>();

const HEARD_TYPES = new Set(Object.values(EVENTS).flat());
const MAX_LISTENING_NODES = 2000;
/** These change nothing in the page, but they pass through the hook, which so learns of earlier listeners and roles. */
const REPEAT_LISTENERS = "function (types) { for (const type of types) this.addEventListener(type, null); }";
const REPEAT_ROLES = "function () { for (const each of this) try { if (each.role) each.role = each.role; } catch {} }";
const OPEN_SOCKETS = `function () {
  return this.filter((socket) => { try { return socket.readyState < 2; } catch {} }).map((socket) => socket.url);
}`;
const INTERNALS_IF_ANY = `[...document.getElementsByTagName("*")].some((each) => each.localName.includes("-")) &&
  ElementInternals.prototype`;

/** Calls a function on the list of all of a page's objects that have some prototype. */
async function withInstances(frame: Frame, prototype: string, functionDeclaration: string): Promise<unknown> {
  const { session } = frame;
  const { objectId: prototypeObjectId } = await frame.evaluateInPage(prototype);
  if (!prototypeObjectId) return undefined;
  const { objectId } = (await session.send("Runtime.queryObjects", { prototypeObjectId })).objects;
  const call = { objectId, functionDeclaration, returnByValue: true };
  return (await session.send("Runtime.callFunctionOn", call)).result.value;
}

/** The protocol tells only of the sockets that open from now on. */
async function findSockets(tab: Tab, frame: Frame): Promise<void> {
  const urls = await withInstances(frame, "WebSocket.prototype", OPEN_SOCKETS);
  for (const url of Array.isArray(urls) ? urls : []) tab.earlierSockets.add(String(url));
}

/** Tells the hook of the listeners on `window`, or on `document` and all below it, frames included. */
async function repeatListeners(frame: Frame, top: "window" | "document"): Promise<void> {
  const { session } = frame;
  const { objectId: topId = "" } = await frame.evaluateInPage(top);
  const { listeners } = await session.send("DOMDebugger.getEventListeners", {
    objectId: topId,
    depth: -1,
    pierce: true,
  });
  const heard = listeners.filter(({ type }) => HEARD_TYPES.has(type));
  const byNode = [...Map.groupBy(heard, ({ backendNodeId }) => backendNodeId)].slice(0, MAX_LISTENING_NODES);
  const repeats = byNode.map(async ([backendNodeId, own]) => {
    const objectId = backendNodeId ? (await session.send("DOM.resolveNode", { backendNodeId })).object.objectId : topId;
    const types = { value: own.map(({ type }) => type) };
    await session.send("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration: REPEAT_LISTENERS,
      arguments: [types],
    });
  });
  await Promise.allSettled(repeats);
}

async function runScripts(tab: Tab, frame: Frame): Promise<void> {
  // The page script must be there before the hook connects to it.
  await frame.call("begin");
  for (const script of tab.scriptsOfPage) await frame.evaluateInPage(script);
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
  await Promise.allSettled(frames.map((frame) => runScripts(tab, frame)));
  const [top] = frames;
  if (!top?.origin.startsWith("http")) return;
  const searches = frames.flatMap((frame) => [
    repeatListeners(frame, "window"),
    findSockets(tab, frame),
    withInstances(frame, INTERNALS_IF_ANY, REPEAT_ROLES),
  ]);
  await Promise.allSettled([repeatListeners(top, "document"), ...searches]);
}

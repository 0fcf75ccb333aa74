import { basename } from "node:path";
import type { CDPSession } from "puppeteer";
import type { Handle } from "../../page/protocol.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";

type FileInput = { objectId: string } | { backendNodeId: number };

const PIECE_BYTES = 2 ** 20;
const ADD_PIECE =
  "function (base64) { this.at(-1).pieces.push(Uint8Array.from(atob(base64), (c) => c.charCodeAt())); }";
const GIVE = `function (files, isDrop) {
  const dataTransfer = new DataTransfer();
  for (const { name, type, pieces } of files.splice(0)) dataTransfer.items.add(new File(pieces, name, { type }));
  const spreads = { bubbles: true, composed: true };
  if (isDrop) {
    const { x, y, width, height } = this.getBoundingClientRect();
    const drag = { ...spreads, cancelable: true, dataTransfer, clientX: x + width / 2, clientY: y + height / 2 };
    for (const type of ["dragenter", "dragover", "drop"]) this.dispatchEvent(new DragEvent(type, drag));
    return;
  }
  this.files = dataTransfer.files;
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, spreads));
}`;

const isRelayed = (tab: Tab): boolean => tab.owner.chrome.process.source === "relayed";

/** A relayed browser has none of our paths, and lets none of its own be named, so the bytes go into the page. */
async function handOver(session: CDPSession, element: string, paths: string[], isDrop: boolean): Promise<void> {
  const callOn = async (objectId: string | undefined, functionDeclaration: string, ...given: object[]) =>
    (await session.send("Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: given })).result;
  const { objectId: files } = await callOn(element, "function () { return []; }");
  for (const path of paths) {
    const file = Bun.file(path);
    const facts = { name: basename(path), type: file.type.replace(/;.*/, ""), pieces: [] };
    await callOn(files, "function (file) { this.push(file); }", { value: facts });
    for (let at = 0; at < file.size; at += PIECE_BYTES) {
      await callOn(files, ADD_PIECE, { value: (await file.slice(at, at + PIECE_BYTES).bytes()).toBase64() });
    }
  }
  await callOn(element, GIVE, { objectId: files }, { value: isDrop });
}

/** Puts files into a file input, as its chooser would. */
export async function chooseIn(tab: Tab, session: CDPSession, input: FileInput, files: string[]): Promise<void> {
  if (!isRelayed(tab)) return session.send("DOM.setFileInputFiles", { files, ...input });
  const { objectId = "" } = "objectId" in input ? input : (await session.send("DOM.resolveNode", input)).object;
  await handOver(session, objectId, files, false);
}

export async function dropOn(
  { tab, frame, handle }: { tab: Tab; frame: Frame; handle: Handle },
  point: { x: number; y: number },
  files: string[],
): Promise<void> {
  if (isRelayed(tab)) return handOver(frame.session, await frame.objectOf(handle), files, true);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await tab.send("Input.dispatchDragEvent", { type, ...point, data });
}

// The clipboard's events, by which an editor takes and gives text whole. The real clipboard is never touched.
import { editorsBySurface, mayHoldMore } from "../dom/code-editors.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { isConcealed } from "../dom/secrets.ts";
import { surfaceOf } from "../dom/stand-ins.ts";
import type { Handle } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";

/** True if the page dealt with it. */
function sendClipboardEvent(field: Element, type: "paste" | "copy", clipboardData: DataTransfer): boolean {
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !field.dispatchEvent(new ClipboardEvent(type, init));
}

function asHtml(text: string): string {
  const paragraphs = text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    // HTML would drop the spaces that stand first or in a row.
    paragraph.append(line.replace(/^ | (?= )/g, "\u00a0") || document.createElement("br"));
    return paragraph.outerHTML;
  });
  return paragraphs.join("");
}

/** An editor takes a paste whole, line breaks too, and neither indents nor formats it. False if it has no use for one. */
export function paste(handle: Handle, text: string, isPlain = false): boolean {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  if (!isPlain) data.setData("text/html", asHtml(text));
  return sendClipboardEvent(elementOf(handle), "paste", data);
}

/** All that a code editor holds, drawn or not. Everything in it must be selected. */
export function copy(handle: Handle): string {
  const field = elementOf(handle);
  const data = new DataTransfer();
  sendClipboardEvent(field, "copy", data);
  const own: unknown = field instanceof HTMLTextAreaElement ? field.value : Reflect.get(field, "editContext")?.text;
  const text = data.types.includes("text/plain")
    ? data.getData("text/plain")
    : typeof own === "string"
      ? own
      : shownValue(field);
  // With nothing to select, an editor copies its one empty line.
  return text.replace(/\r\n/g, "\n").replace(/^\n$/, "");
}

/** The editor that an element is, if what it draws may not be all of its text, or not exactly. */
export function cutEditor(handle: Handle): Handle | null {
  const element = elementOf(handle);
  const editor = editorsBySurface().get(element) ?? element;
  const isDrawnApart = surfaceOf(editor) !== undefined && !editor.matches("input");
  return (isDrawnApart || mayHoldMore(editor)) && !isConcealed(editor) ? handles.numberOf(editor) : null;
}

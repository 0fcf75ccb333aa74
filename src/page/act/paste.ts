import { elementOf } from "../dom/handles.ts";
import type { Handle } from "../protocol.ts";

/** Offers text to an editor as a paste, which it takes whole, line breaks too, and does not autoformat. */
export function paste(handle: Handle, text: string): void {
  const paragraphs = text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    // HTML would drop the spaces that stand first or in a row.
    paragraph.append(line.replace(/^ | (?= )/g, "\u00a0") || document.createElement("br"));
    return paragraph.outerHTML;
  });
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  clipboardData.setData("text/html", paragraphs.join(""));
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  elementOf(handle).dispatchEvent(new ClipboardEvent("paste", init));
}

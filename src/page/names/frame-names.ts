import { CONTROLS } from "../dom/roles.ts";
import { captionOf } from "./captions.ts";
import { hasWords } from "./text.ts";

let outerNames: string[] = [];

/** What the page round a frame calls it. */
export function namesOfFrame(owner: Element): string[] {
  return [owner.ariaLabel ?? "", captionOf(owner, "textbox")?.text ?? "", owner.getAttribute("title") ?? ""].filter(
    hasWords,
  );
}

export function takeFrameNames(names: string[]): void {
  outerNames = names;
}

/** A frame that holds one field and nothing else, as an editor or a card's number does, is labelled from outside. */
export function namesFromFrame(field: Element): string[] {
  if (outerNames.length === 0) return [];
  const isAlone = document.querySelector(CONTROLS) === field && document.querySelectorAll(CONTROLS).length === 1;
  return isAlone || field === document.body ? outerNames : [];
}

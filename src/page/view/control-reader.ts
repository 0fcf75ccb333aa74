import { plain } from "../../text/normalize.ts";
import { editorsBySurface } from "../dom/code-editors.ts";
import { CONTROLS, controlOf, declaredRole, holdsControls, isField, looksClickable } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { hoverTrigger, isVisible, showsOnHover } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import type { Reader, Walk } from "./walk.ts";

const MIN_DRAWING_PX = 80;
const MAX_HOVER_CONTROLS = 60;
const UNSEEN_FIELDS = ":scope > input:is([role=combobox],[aria-haspopup]),:scope > * > [role=spinbutton]";

/** The ¶ beside a heading: it only leads to where it stands. */
function isPermalink(element: Element): boolean {
  return element.matches('a[href^="#"]') && element.childElementCount === 0 && !hasWords(element.textContent ?? "");
}

function picture(element: Element): string | undefined {
  const tag = element.localName;
  const isDrawing =
    tag === "canvas" ||
    (tag === "svg" && element.clientWidth >= MIN_DRAWING_PX && element.clientHeight >= MIN_DRAWING_PX);
  if (tag !== "img" && !isDrawing && element.role !== "img") return undefined;
  const name = tidy(element.getAttribute("alt") ?? element.ariaLabel ?? "");
  if (!isDrawing) return name ? `(image: ${clip(name, 100)})` : undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  const [left, top, across, down] = [x, y, width, height].map(Math.round);
  return `(${tag === "svg" ? "drawing" : tag}${name && ` ${JSON.stringify(name)}`}, ${across}×${down} at ${left},${top})`;
}

/** What a control shows, where its label for screen readers says something else. */
function wordsBehindLabel(control: Element, role: string): string {
  if (isField(role) || !control.matches("[aria-label],[aria-labelledby]")) return "";
  const words = textOf(control, {
    except: (inner) => inner.matches(`${CONTROLS},[aria-hidden=true],[class*=icon]:not(:has(*))`),
  });
  return hasWords(words) && !plain(namingOf(control, role).name).includes(plain(words)) ? words : "";
}

/** Reads the page for a snapshot: text, with each control where it is drawn. */
export function controlReader(): Reader {
  const listed = new Set<Element>();
  const list = (element: Element, role: string, walk: Walk, at = element, onHover = false): void => {
    if (!listed.has(element)) walk.add({ element, role, onHover }, at);
    listed.add(element);
  };
  const enterMuted = (element: Element, style: CSSStyleDeclaration, walk: Walk): void => {
    const { muted } = walk;
    walk.muted = true;
    walk.enter(element, style);
    walk.muted = muted;
  };

  /** A label's text is its control's name, so it is not shown twice. */
  const readLabel = (label: HTMLLabelElement, style: CSSStyleDeclaration, walk: Walk): boolean => {
    const control = controlOf(label);
    const role = control && declaredRole(control);
    if (!control || !role) return false;
    const isShown = isVisible(control);
    if (isShown ? control.matches("[aria-label],[aria-labelledby]") : !standInFor(control)) return false;
    if (!isShown) list(control, role, walk, label);
    enterMuted(label, style, walk);
    return true;
  };

  return {
    shown(element, style, walk) {
      const editor = editorsBySurface().get(element);
      if (editor) {
        list(editor, "textbox", walk, element);
        return true;
      }
      const declared = declaredRole(element);
      if (declared) {
        list(element, declared, walk);
        const words = wordsBehindLabel(element, declared);
        if (words) walk.add(` ${words} `, element);
        if (element.firstElementChild && holdsControls(element) && !element.hasAttribute("contenteditable"))
          enterMuted(element, style, walk);
        return true;
      }
      if (element instanceof HTMLLabelElement && readLabel(element, style, walk)) return true;
      if (element instanceof HTMLImageElement && element.useMap) {
        for (const area of document.querySelectorAll(`map[name="${CSS.escape(element.useMap.slice(1))}"] area[href]`)) {
          list(area, "link", walk, element);
        }
      }
      if (walk.muted) return false;
      const showsHand = style.cursor === "pointer" && walk.parentStyle?.cursor !== "pointer";
      if (element.localName !== "canvas" && looksClickable(element, showsHand)) {
        const isRow = element.localName === "tr" || element.role === "row";
        list(element, isRow ? "row" : "clickable", walk);
        return !isRow;
      }
      const shown = picture(element);
      if (shown) walk.add(` ${shown} `, element);
      return shown !== undefined && element.localName !== "svg";
    },

    hidden(element, walk) {
      const role = declaredRole(element);
      const standIn = role && standInFor(element);
      if (role && standIn && !(standIn instanceof HTMLLabelElement)) return list(element, role, walk);
      // The wrapper may be what is hidden.
      for (const inner of role ? [] : element.querySelectorAll(UNSEEN_FIELDS)) {
        if (standInFor(inner)?.contains(element))
          list(inner, declaredRole(inner) ?? "textbox", walk, element.parentElement ?? element);
      }
      if (role ? isField(role) || isPermalink(element) : !holdsControls(element)) return;
      if (!showsOnHover(element) || !hoverTrigger(element)) return;
      for (const control of role ? [element] : [...element.querySelectorAll(CONTROLS)].slice(0, MAX_HOVER_CONTROLS)) {
        list(control, declaredRole(control) ?? "clickable", walk, element.parentElement ?? element, true);
      }
    },
  };
}

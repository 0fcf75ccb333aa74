import { generatedText } from "../dom/generated-text.ts";
import { frameIds } from "../dom/handles.ts";
import { childrenOf, elementsIn } from "../dom/tree.ts";
import { fixedWithin, hidesItsText, hidingOf } from "../dom/visibility.ts";
import { tidy } from "../names/text.ts";
import { asDrawn } from "./order.ts";
import { cellsOf, frozenCopyOf, isDataRow } from "./tables.ts";

const MAX_DEPTH = 600;
const MAX_ELEMENTS = 100_000;
const MAX_MS = 4000;
const SKIPPED = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "defs", "datalist"]);
/** Their children are a fallback or are drawn by the browser. */
const OPAQUE = new Set(["canvas", "video", "audio", "select", "textarea", "progress", "meter"]);
const ONE_LINE_PX = 90;
/** Stands for a space of indentation while a line is tidied. */
const INDENT = "\ufdd0";

/** A block's text with even spacing, but for the indentation that the page keeps. */
export const tidyLine = (text: string): string => tidy(text).replaceAll(INDENT, " ").trimEnd();

export interface Control {
  element: Element;
  role: string;
  onHover: boolean;
}

/** What is drawn as one line or paragraph. */
export interface Block {
  kind: "text" | "heading" | "item" | "row" | "code" | "frame" | "far";
  prefix: string;
  parts: (string | Control)[];
  /** Where it starts. */
  anchor: Node;
  /** How many layers it floats above the page. */
  layer: number;
  frameId?: string;
  /** For `far`: the elements that were not entered. */
  far?: Element[];
}

/** How one kind of output treats elements. */
export interface Reader {
  /** Deals with a shown element itself by returning true, or leaves it to be walked. */
  shown(element: Element, style: CSSStyleDeclaration, walk: Walk): boolean;
  hidden?(element: Element, walk: Walk): void;
  isFar?(element: Element): boolean;
}

function isLayer(style: CSSStyleDeclaration): boolean {
  const { position } = style;
  return position === "fixed" || (position === "absolute" && Number(style.zIndex) >= 10);
}

/** One pass over the page as it is drawn, which gathers its visible text into blocks. */
export class Walk {
  readonly blocks: Block[] = [];
  /** The page is larger or deeper than a walk may go. */
  cut = false;
  /** Text is dropped while this is set; controls are not. */
  muted = false;
  /** The style of the element being walked. */
  parentStyle: CSSStyleDeclaration | undefined;
  #open: Block | undefined;
  #next: Pick<Block, "kind" | "prefix"> = { kind: "text", prefix: "" };
  #joined = 0;
  #inCell = false;
  #depth = 0;
  #lists = 0;
  #seen = 0;
  #entered = 0;
  #layer = 0;
  /** Nothing has been written in this line or cell yet. */
  #isAtStart = true;
  /** Cells that have been shown in another's place. */
  readonly #moved = new Set<Element>();
  readonly #until = performance.now() + MAX_MS;

  constructor(private readonly reader: Reader) {}

  add(part: string | Control, anchor: Node): void {
    const isBlank = typeof part === "string" && !part.trim();
    if (!isBlank) this.#isAtStart = false;
    if (!this.#open) {
      if (isBlank) return;
      this.#open = { ...this.#next, parts: [], anchor, layer: this.#layer };
      this.blocks.push(this.#open);
      if (this.#next.kind === "item") this.#next = { kind: "text", prefix: "" };
    }
    const { parts } = this.#open;
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else parts.push(part);
  }

  /** Ends the line, unless it is a table's row or laid out as one. */
  breakLine(): void {
    if (this.#joined === 0) [this.#open, this.#isAtStart] = [undefined, true];
    else if (this.#open) this.add(" ", this.#open.anchor);
  }

  visit(element: Element): void {
    if (SKIPPED.has(element.localName)) return;
    this.#entered++;
    if (++this.#seen % 64 === 0 && performance.now() > this.#until) this.#entered = MAX_ELEMENTS;
    if (this.#entered >= MAX_ELEMENTS || this.#depth > MAX_DEPTH) {
      this.cut = true;
      return;
    }
    if (this.#joined === 0 && this.reader.isFar?.(element)) {
      this.#entered--;
      return this.#leaveOut(element);
    }
    const style = getComputedStyle(element);
    const hiding = hidingOf(element, style);
    if (hiding) {
      this.reader.hidden?.(element, this);
      if (hiding === "out of sight") for (const fixed of fixedWithin(element)) this.visit(fixed);
      return;
    }
    if (element.localName === "br") return this.#lineBreak(element);
    const frameId = frameIds.get(element);
    if (frameId) return style.visibility === "visible" ? this.#frame(element, frameId) : undefined;

    const { display } = style;
    const isVisible = style.visibility === "visible";
    const inline = display === "inline" || display === "contents";
    const boxed = display.startsWith("inline-");
    if (boxed) this.add(" ", element);
    else if (!inline) this.breakLine();
    if (!isVisible && this.parentStyle?.visibility === "visible") this.reader.hidden?.(element, this);
    const floats = Number(!inline && isLayer(style));
    this.#layer += floats;
    const handled = isVisible && this.reader.shown(element, style, this);
    if (!handled) this.enter(element, style);
    this.#layer -= floats;
    if (boxed) this.add(" ", element);
    else if (!inline) this.breakLine();
  }

  /** Walks what an element holds, in the shape that the element gives it. */
  enter(element: Element, style: CSSStyleDeclaration): void {
    const tag = element.localName;
    if (OPAQUE.has(tag) || tag === "iframe") return;
    const outer = this.#next;
    const level = /^h[1-6]$/.test(tag) ? tag[1] : element.role === "heading" && (element.ariaLevel ?? "2");
    if (this.#joined > 0) return this.#children(element, style);
    if (isDataRow(element, style)) return this.#row(element);
    if (level) this.#next = { kind: "heading", prefix: `${"#".repeat(Math.min(Number(level) || 2, 6))} ` };
    else if (tag === "pre") this.#next = { kind: "code", prefix: "" };
    else if (tag === "li") this.#next = { kind: "item", prefix: this.#bullet(element) };
    const reshaped = this.#next !== outer;
    const oneLine = Boolean(level) || (tag !== "pre" && this.#isOneLine(element, style));
    const list = tag === "ul" || tag === "ol" ? 1 : 0;
    this.#lists += list;
    if (oneLine) this.#joined++;
    this.#children(element, style);
    if (oneLine) this.#joined--;
    this.#lists -= list;
    if (reshaped) this.#next = outer.kind === "item" ? { kind: "text", prefix: "" } : outer;
  }

  #children(element: Element, style: CSSStyleDeclaration): void {
    const outer = this.parentStyle;
    const { display } = style;
    const folded = element instanceof HTMLDetailsElement && !element.open;
    if (display !== "inline" && style.contentVisibility === "hidden") return;
    let unseen: boolean | undefined;
    let keepsSpaces: boolean | undefined;
    const isReversed = display === "flex" && style.flexDirection === "column-reverse";
    const children = display === "inline" ? childrenOf(element) : asDrawn(childrenOf(element), isReversed);
    this.#depth++;
    this.#generated(element, "::before");
    for (const child of children) {
      if (folded && child.nodeName !== "SUMMARY") continue;
      this.parentStyle = style;
      if (child instanceof Element) this.visit(child);
      if (!(child instanceof Text) || this.muted) continue;
      const { data } = child;
      if (data.trim()) {
        unseen ??= hidesItsText(style);
        if (unseen) continue;
      }
      if (/^[ \t]|\n/.test(data)) keepsSpaces ??= style.whiteSpaceCollapse !== "collapse";
      this.#text(child, keepsSpaces === true);
    }
    this.#generated(element, "::after");
    this.#depth--;
    this.parentStyle = outer;
  }

  #generated(element: Element, side: "::before" | "::after"): void {
    const text = this.muted ? "" : generatedText(element, side);
    if (text) this.add(text, element);
  }

  #text(node: Text, keepsSpaces: boolean): void {
    const text = this.#inCell ? node.data.replaceAll("|", "\\|") : node.data;
    if (this.#next.kind === "code" || !keepsSpaces) return this.add(text, node);
    this.addLines(text, node);
  }

  /** Adds text with its line breaks and its indentation. */
  addLines(text: string, node: Node): void {
    for (const [index, line] of text.split("\n").entries()) {
      if (index > 0) this.breakLine();
      const isAtStart = this.#isAtStart;
      const indented = line.replace(/^[ \t]+/, (spaces) => INDENT.repeat(spaces.replaceAll("\t", "    ").length));
      this.add(isAtStart ? indented : line, node);
      // Highlighted code has its indentation in pieces of its own.
      if (!line.trim()) this.#isAtStart = isAtStart;
    }
  }

  #lineBreak(element: Element): void {
    if (this.#next.kind === "code") this.add("\n", element);
    else this.breakLine();
  }

  #bullet(item: Element): string {
    const list = item.parentElement;
    const indent = "  ".repeat(Math.max(0, this.#lists - 1));
    if (!(list instanceof HTMLOListElement) || list.childElementCount > 1000) return `${indent}- `;
    return `${indent}${elementsIn(list).indexOf(item) + list.start}. `;
  }

  #isOneLine(element: Element, style: CSSStyleDeclaration): boolean {
    const { display } = style;
    if (!display.endsWith("flex") && display !== "grid" && display !== "inline-block") return false;
    const [first, last] = [element.firstElementChild, element.lastElementChild];
    if (!first || !last || element.getBoundingClientRect().height > ONE_LINE_PX) return false;
    const sideBySide = last.getBoundingClientRect().top < first.getBoundingClientRect().bottom;
    return sideBySide && !element.querySelector("h1,h2,h3,h4,ul,table,iframe,dialog,[role=dialog],[role=row]");
  }

  #row(row: Element): void {
    if (this.#moved.size > 0 && elementsIn(row).some((cell) => this.#moved.has(cell))) return;
    const outer = this.#next;
    this.#next = { kind: "row", prefix: "" };
    this.#joined++;
    this.#inCell = true;
    for (const cell of cellsOf(row)) {
      this.add("| ", row);
      this.#isAtStart = true;
      const copy = cell && frozenCopyOf(cell);
      if (copy) this.#moved.add(copy);
      if (cell) this.visit(copy ?? cell);
      this.add(" ", row);
    }
    if (this.#open) this.add("|", row);
    this.#inCell = false;
    this.#joined--;
    this.#next = outer;
  }

  #frame(element: Element, frameId: string): void {
    const box = element.getBoundingClientRect();
    if (box.width < 4 || box.height < 4) return;
    this.#open = undefined;
    this.blocks.push({ kind: "frame", prefix: "", parts: [], anchor: element, layer: this.#layer, frameId });
  }

  #leaveOut(element: Element): void {
    this.#open = undefined;
    const last = this.blocks.at(-1);
    if (last?.far) last.far.push(element);
    else this.blocks.push({ kind: "far", prefix: "", parts: [], anchor: element, layer: 0, far: [element] });
  }
}

/** A document that a script has opened anew has no element at all. */
export function walk(top: Element | null, reader: Reader): Walk {
  const pass = new Walk(reader);
  if (top) pass.visit(top);
  return pass;
}

export const CUT_NOTE = "… cut: the page is too large or too deeply nested to show whole.";

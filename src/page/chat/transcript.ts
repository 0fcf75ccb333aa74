import { isEditor } from "../dom/roles.ts";
import { childrenOf, elementsIn } from "../dom/tree.ts";
import { hidesItself } from "../dom/visibility.ts";
import { BUTTONS } from "./composer.ts";
import { type ChatLine, LOST_MARKUP } from "./types.ts";

const NOT_SAID = `${BUTTONS},head,script,style,noscript,svg,select,textarea,time,[role=status],[role=toolbar]`;
/** The caption that chats put over a block of code. */
const LANGUAGE = /^(bash|sh|shell|zsh|console|json|text|plaintext|txt|csv|python|markdown|code)?\s*(copy( code)?)?$/i;

/** What Markdown took from the start of a block. */
function prefixOf(element: Element): string {
  const [localName, parentElement] = [element.localName, element.parentElement];
  if (/^h[1-6]$/.test(localName)) return `${"#".repeat(Number(localName[1]))} `;
  if (localName === "blockquote") return "> ";
  if (localName !== "li" || element.matches("[class],[role]")) return "";
  if (!(parentElement instanceof HTMLOListElement)) return "- ";
  return `${parentElement.start + elementsIn(parentElement).indexOf(element)}. `;
}

/** What Markdown took from each end of a span. Only asterisks work inside a word. */
function wrapperOf(element: Element): string {
  if (element.matches("code")) return "`";
  if (element.matches("del,s")) return "~~";
  if (!element.matches("em,i,strong,b") || !element.textContent) return "";
  const around = `${element.previousSibling?.textContent?.at(-1) ?? ""}${element.nextSibling?.textContent?.[0] ?? ""}`;
  if (!/[\p{L}\p{N}]/u.test(around)) return LOST_MARKUP;
  return element.matches("em,i") ? "*" : "**";
}

/** Paragraphs stood a blank line apart, unless the page makes one of every line. */
function followsBlankLine(element: Element): boolean {
  const holdsBreak = (each: Element): boolean =>
    each.matches("p") && (each.querySelector("br") !== null || Boolean(each.textContent?.trim().includes("\n")));
  return element.matches("p + p") && elementsIn(element.parentElement).some(holdsBreak);
}

/** Collects lines. Text keeps the white space that it has in the DOM, even where the page draws less. */
class Transcript {
  readonly lines: ChatLine[] = [];
  inputAt = 0;
  readonly #path: number[] = [];
  #elements = 0;
  #open: ChatLine | undefined;
  #prefix = "";

  constructor(private readonly input: Element | undefined) {}

  visit(element: Element, inCode = false): void {
    if (element === this.input) this.inputAt = this.lines.length;
    if (element.matches(NOT_SAID) || isEditor(element)) return;
    if (element.matches("br")) return this.#add("\n");
    const style = getComputedStyle(element);
    // A reply may fade in, and a tab in the background never ends the fade.
    if (hidesItself(element, style) && element.getAnimations().length === 0) return;
    const isBlock = !style.display.startsWith("inline") && style.display !== "contents";
    const code = element.matches("pre") ? (element.querySelector("code") ?? element) : undefined;
    const wrapper = inCode || isBlock ? "" : wrapperOf(element);
    if (isBlock) this.#endBlock();
    if (code && this.lines.at(-1)?.text && LANGUAGE.test(this.lines.at(-1)?.text.trim() ?? "")) this.lines.pop();
    this.#path.push(this.#elements++);
    if (followsBlankLine(element)) this.#add("\n");
    if (isBlock && !inCode) this.#prefix += prefixOf(element);
    this.#add("", wrapper);
    const children = childrenOf(code ?? element);
    for (const child of style.flexDirection === "column-reverse" ? children.reverse() : children) {
      if (child instanceof Element) this.visit(child, inCode || code !== undefined);
      else if (child instanceof Text && style.visibility === "visible") this.#addText(child, style);
    }
    this.#add("", wrapper);
    this.#path.pop();
    if (isBlock) this.#endBlock();
    if (isBlock) this.#prefix = "";
  }

  #addText({ data }: Text, style: CSSStyleDeclaration): void {
    const isLayout = style.whiteSpaceCollapse === "collapse" && style.display !== "inline" && !this.#open;
    // Between blocks and after a break, a newline is only the layout of the HTML.
    this.#add(isLayout ? data.replace(/^\s*\n\s*/, "") : data);
  }

  #add(text: string, source = text): void {
    const texts = text.split("\n");
    for (const [index, part] of source.split("\n").entries()) {
      if (index > 0) {
        this.#line();
        this.#open = undefined;
      }
      if (!part) continue;
      const line = this.#line();
      line.text += texts[index] ?? "";
      line.source += part;
    }
  }

  #line(): ChatLine {
    if (!this.#open) {
      this.#open = { text: "", source: this.#prefix, path: [...this.#path] };
      this.lines.push(this.#open);
      this.#prefix = "";
    }
    return this.#open;
  }

  #endBlock(): void {
    if (this.#open && !this.#open.text.trim()) this.lines.pop();
    this.#open = undefined;
  }
}

/** What the page says, without its controls. */
export function readTranscript(input: Element | undefined): { lines: ChatLine[]; inputAt: number } {
  const transcript = new Transcript(input);
  transcript.visit(document.documentElement);
  return { lines: transcript.lines, inputAt: transcript.inputAt };
}

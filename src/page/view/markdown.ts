import { editorsBySurface, mayHoldMore } from "../dom/code-editors.ts";
import { elementOf, refs } from "../dom/handles.ts";
import { declaredRole, isEditor, isField, isNativeChoice } from "../dom/roles.ts";
import { isConcealed } from "../dom/secrets.ts";
import { tickOf } from "../dom/ticks.ts";
import { lineage } from "../dom/tree.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf } from "../names/text.ts";
import type { Handle, Line } from "../protocol.ts";
import { shownValue } from "./control-text.ts";
import { type Block, CUT_NOTE, type Reader, tidyLine, type Walk, walk } from "./walk.ts";

/** `plain` has no link addresses, fences or field values: only what the page itself says. */
export type TextStyle = "markdown" | "plain";

const takesInput = (element: Element): boolean => element.matches("input,select,textarea") || isEditor(element);
const isInputButton = (element: Element): element is HTMLInputElement =>
  element.matches("input[type=submit],input[type=button],input[type=reset]");

const plainReader: Reader = {
  shown(element, _, pass) {
    if (isInputButton(element)) pass.add(element.value, element);
    return takesInput(element);
  },
};

const TICKS = { true: "[x]", false: "[ ]", mixed: "[-]" };

function addValue(field: Element, pass: Walk): void {
  const value = isConcealed(field) ? "" : shownValue(field);
  if (value.includes("\n")) pass.addLines(value, field);
  else pass.add(value, field);
  if (!mayHoldMore(field)) return;
  pass.breakLine();
  pass.add(`… cut: this editor draws only a part of its text. Read e${refs.numberOf(field)} for all of it.`, field);
}

const markdownReader: Reader = {
  shown(element, style, pass) {
    const editor = editorsBySurface().get(element);
    if (editor) {
      addValue(editor, pass);
      return true;
    }
    if (isNativeChoice(element)) pass.add(TICKS[`${tickOf(element)}`], element);
    else if (takesInput(element)) addValue(element, pass);
    else if (element instanceof HTMLImageElement && element.alt) pass.add(` ${element.alt} `, element);
    else if (
      element instanceof HTMLAnchorElement &&
      /^https?:/.test(element.href) &&
      !element.matches('[href^="#"],pre *')
    ) {
      const address = element.href.replace(/[()| ]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
      const label = textOf(element) || textOf(element, { spoken: true });
      // A link round a whole card keeps the card's own lines.
      const wrapsBlocks = label.length > 200 || element.querySelector("p,h1,h2,h3,h4,li,table") !== null;
      if (wrapsBlocks) pass.enter(element, style);
      if (hasWords(label))
        pass.add(`[${wrapsBlocks ? "link" : label.replace(/[[\]|]/g, "\\$&")}](${address})`, element);
      return wrapsBlocks || hasWords(label);
    }
    return takesInput(element);
  },
};

const tableOf = (block: Block | undefined): Element | null | undefined =>
  block?.kind === "row" && block.anchor instanceof Element
    ? (block.anchor.closest("table,[role=table],[role=grid]") ?? block.anchor.parentElement)
    : undefined;

function textOfBlock(block: Block, before: Block | undefined, style: TextStyle): string {
  const raw = block.parts.join("");
  if (block.kind === "code") return style === "plain" ? raw.trimEnd() : `\n\`\`\`\n${raw.trimEnd()}\n\`\`\``;
  const line = tidyLine(raw);
  if (!line) return "";
  if (style === "plain") return (block.kind === "heading" ? block.prefix : "") + line.trimStart();
  const text = block.prefix + line;
  if (block.kind === "row") {
    const columns = text.split(/(?<!\\)\|/).length - 2;
    return tableOf(before) === tableOf(block) ? text : `\n${text}\n|${" --- |".repeat(columns)}`;
  }
  return block.kind === "item" && before?.kind === "item" ? text : `\n${text}`;
}

/** What reading an element means: a heading stands for its section, and a caption or a cell for its table. */
function readingScope(element: Element): Element[] {
  const table = element.closest("caption,th")?.closest("table");
  if (table) return [table];
  const heading = element.closest(HEADINGS);
  if (!heading) return [element];
  if (heading.matches("legend,summary") && heading.parentElement) return [heading.parentElement];
  const start = lineage(heading).find((at) => at.nextElementSibling?.textContent?.trim()) ?? heading;
  const ending = ["h1", "h2", "h3", "h4", "h5", "h6"].slice(0, Number(heading.localName[1]) || 6).join(",");
  const section = [start];
  for (let at = start.nextElementSibling; at && !at.matches(ending); at = at.nextElementSibling) section.push(at);
  return section;
}

/** The document, or one part of it, as text. */
export function read(style: TextStyle, handle: Handle | null): Line[] {
  const element = handle === null ? undefined : elementOf(handle);
  const line = (text: string): Line => ({ text, distance: 0, controls: 0, headings: [] });
  if (element && isField(declaredRole(element) ?? ""))
    return [{ ...line(isConcealed(element) ? "(hidden)" : shownValue(element)), verbatim: true }];
  const reader = style === "plain" ? plainReader : markdownReader;
  const passes = (element ? readingScope(element) : [document.documentElement]).map((top) => walk(top, reader));
  const blocks = passes.flatMap((pass) => pass.blocks);
  const lines = blocks.map((block, index) =>
    block.frameId ? { ...line(""), frameId: block.frameId } : line(textOfBlock(block, blocks[index - 1], style)),
  );
  if (passes.some((pass) => pass.cut)) lines.push(line(CUT_NOTE));
  return lines.filter(({ text, frameId }) => text || frameId);
}

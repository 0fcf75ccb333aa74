import { GRADE, grade } from "../../page/find/match.ts";
import type { Handle, Line } from "../../page/protocol.ts";
import type { TextStyle } from "../../page/view/markdown.ts";
import { plain } from "../../text/normalize.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { readyFrames, withFrames } from "./frames.ts";

const MAX_MATCHES = 20;
const SHORT_LINE = 160;

export async function snapshotLines(
  tab: Tab,
  tokens: number | null,
): Promise<{ title: string; lines: Line[]; walledOff: boolean }> {
  await readyFrames(tab);
  const { lines, ...rest } = await tab.main.call("snapshot", tokens);
  return {
    ...rest,
    lines: await withFrames(tab, lines, async (frame) => (await frame.call("snapshot", tokens)).lines),
  };
}

export async function pageText(tab: Tab, style: TextStyle, part?: { frame: Frame; handle: Handle }): Promise<string> {
  await readyFrames(tab);
  const top = await (part?.frame ?? tab.main).call("read", style, part?.handle ?? null);
  const lines = await withFrames(tab, top, (frame) => frame.call("read", style, null));
  const text = lines.map((line) => line.text).join("\n");
  // A field's value is given exactly.
  return top.length === 1 && top[0]?.verbatim ? text : text.trim();
}

const says = (text: string, wanted: string): boolean => plain(text).includes(plain(wanted));

/** As `says`, but never from inside a word or a number: "unsuccessful" does not show "successful". */
export function shows(text: string, wanted: string): boolean {
  // Pieces that stand side by side on a page may have no space between them.
  const parted = (): string => text.replace(/(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\d)(?=\p{L})/gu, " ");
  const holds = (source: string): boolean => grade(plain(source), plain(wanted)) !== GRADE.none;
  return says(text, wanted) && (holds(text) || holds(parted()));
}

/** The lines that hold some text, each under its heading and its table's first row, with short neighbours. */
export function matchingLines(lines: string[], wanted: string): string {
  const prose = (line: string): string => line.replace(/\[e\d+ \w+ "((?:[^"\\]|\\.)*)"\]/g, "$1");
  const matches = lines.flatMap((line, index) => (says(line, wanted) || says(prose(line), wanted) ? [index] : []));
  if (matches.length === 0) return `Nothing on the page says ${JSON.stringify(wanted)}.`;
  const shown = new Set<number>();
  for (const index of matches.slice(0, MAX_MATCHES)) {
    const isRow = (at: number): boolean => /^(\[e\d+ row[^\]]*\] ?)?\|/.test(lines[at] ?? "");
    let header = index;
    while (isRow(header) && isRow(header - 1)) header--;
    const neighbours = isRow(index)
      ? [header]
      : [index - 1, index + 1].filter(
          (at) => (lines[at]?.length ?? SHORT_LINE) < SHORT_LINE || (at === index + 1 && matches.length <= 3),
        );
    for (const at of [
      lines.findLastIndex((line, before) => before <= index && /^#+ /.test(line)),
      ...neighbours,
      index,
    ])
      shown.add(at);
  }
  const picked = [...shown].filter((at) => lines[at] !== undefined).sort((a, b) => a - b);
  const text = picked
    .map((at, order) => (order > 0 && picked[order - 1] !== at - 1 ? `…\n${lines[at]}` : lines[at]))
    .join("\n");
  return matches.length > MAX_MATCHES
    ? `${text}\n… and ${matches.length - MAX_MATCHES} more lines; use longer text.`
    : text;
}

// No DOM here: the caller fits the lines of all frames together with this same code.
import { estimateTokens } from "../../contract/tokens.ts";
import type { Line } from "../protocol.ts";

const HEADINGS_PER_GAP = 6;
const MAX_HEADING = 40;

/** Which items fit the budget, taken outward from the viewport. `textOf` is asked only as far as needed. */
export function nearest<Item extends { distance: number }>(
  items: Item[],
  tokens: number,
  textOf: (item: Item) => string,
): Set<Item> {
  const chosen = new Set<Item>();
  let left = tokens;
  for (const item of items.toSorted((a, b) => a.distance - b.distance)) {
    left -= estimateTokens(textOf(item)) + 1;
    if (left < 0) break;
    chosen.add(item);
  }
  return chosen;
}

/** Merges each run of omitted lines into one. */
export function mergeGaps(lines: Line[]): Line[] {
  const merged: Line[] = [];
  for (const line of lines) {
    const last = merged.at(-1);
    if (!line.omitted || !last?.omitted) merged.push(line.omitted ? { ...line, headings: [...line.headings] } : line);
    else {
      last.controls += line.controls;
      last.headings.push(...line.headings);
    }
  }
  return merged;
}

function gapText({ omitted, controls, headings }: Line, mostHeadings: number): string {
  const closest =
    omitted === "above" ? headings.slice(headings.length - mostHeadings) : headings.slice(0, mostHeadings);
  const names = closest.map((heading) =>
    heading.length > MAX_HEADING ? heading.replace(/^(.{20,40})\s.*/s, "$1…") : heading,
  );
  const more = names.length > 0 && headings.length > names.length ? `, and ${headings.length - names.length} more` : "";
  const count = controls > 0 ? `${controls} control${controls === 1 ? "" : "s"}` : "more text";
  return `… ${omitted}, ${count}${names.length > 0 ? `: ${names.join(", ")}` : ""}${more}`;
}

/** The text of a snapshot, within its budget. */
export function fit(lines: Line[], tokens: number): string {
  const shown = lines.filter((line) => !line.omitted);
  const render = (room: number, headings: number): string => {
    const chosen = nearest(shown, room, (line) => line.text);
    const marked = lines.map(
      (line): Line => (line.omitted || chosen.has(line) ? line : { ...line, omitted: line.above ? "above" : "below" }),
    );
    return mergeGaps(marked)
      .map((line) => (line.omitted ? gapText(line, headings) : line.text))
      .join("\n");
  };
  // The lines that say what was left out take room too, and more of it when columns leave many gaps.
  for (let room = tokens, tries = 0; ; tries++) {
    const text = render(room, tries < 2 ? HEADINGS_PER_GAP : 1);
    const excess = estimateTokens(text) - tokens;
    if (excess <= 0 || room <= 0) return text;
    room -= excess + 10 * (tries + 1);
  }
}

// The addresses that a person opens before the work begins.
import type { PageFacts } from "../browser/types.ts";
import { plain } from "../text/normalize.ts";
import { holdsName } from "../text/phrases.ts";
import { entriesOf } from "./entries.ts";
import type { Shown } from "./shown.ts";

/** A shorter text stands on another page by chance. */
export const MIN_RETYPED = 8;

export const pageShows = (page: PageFacts, text: string): boolean => holdsName(plain(page.text), plain(text));

/** The texts that these steps typed and that no given var explains. Proposed vars explain every text. */
function unexplained(steps: Shown[], given: Map<string, string> | undefined): string[] {
  if (!given) return [];
  const values = new Set(given.values());
  const typed = steps.flatMap(entriesOf).filter(({ kind }) => kind === "text");
  return typed.map(({ text }) => text).filter((text) => text.length >= MIN_RETYPED && !values.has(text));
}

/**
 * Of several addresses that were opened one after another, the last is the one that was meant. The work begins sooner
 * if a text on one of those pages is typed later: the person went there to read it.
 */
export function afterOpenings(steps: Shown[], given?: Map<string, string>): { opening?: Shown; rest: Shown[] } {
  const typed = unexplained(steps, given);
  const leavesReadPage = ({ before }: Shown): boolean =>
    before !== undefined && typed.some((text) => pageShows(before, text));
  const count = steps.findIndex((step) => step.deed?.action.type !== "goto" || leavesReadPage(step));
  const openings = count < 0 ? steps : steps.slice(0, count);
  return { opening: openings.at(-1), rest: steps.slice(openings.length) };
}

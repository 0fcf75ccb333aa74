import type { Target } from "../../contract/actions.ts";
import { observe, type RunContext } from "../context.ts";
import { StepFailure, type ToolContext } from "./tool.ts";

/** How a "next" control says that there is no next page. */
const END_OF_PAGES = new Set(["target_not_found", "target_disabled"]);
/** Lines kept beside what differs between two pages. They may be data, such as a table's head. */
const MARGIN_LINES = 6;

export interface PageText {
  heading: string;
  lines: string[];
}

/** The open page or PDF, whole; or one part or saved file. Link addresses are long, so they come only on request. */
export async function readPage(
  { takeStep }: ToolContext,
  run: RunContext,
  { target, withLinks }: { target?: Target; withLinks: boolean },
): Promise<PageText> {
  const page = await observe(run, run.request.learn !== false);
  const heading = `Page: ${page.title} (${page.url})`;
  if (!target && !withLinks) return { heading, lines: page.text.split("\n") };
  const { result } = (await takeStep(run, { type: "read", target })).outcome;
  if (!result.ok) throw new StepFailure(result.error.code, result.error.message);
  return { heading, lines: (result.text ?? "").split("\n") };
}

function sharedLines(a: string[], b: string[]): number {
  const differs = a.findIndex((line, index) => line !== b[index]);
  return differs < 0 ? a.length : differs;
}

/** "Load more" keeps what was there, and puts more before the foot of the page. */
function hasGrownFrom({ lines }: PageText, { lines: before }: PageText): boolean {
  const now = new Set(lines);
  return (
    lines.length > before.length &&
    before.filter((line) => !now.has(line)).length <= Math.min(2, (lines.length - before.length) / 2)
  );
}

/** Reads a page, clicks `next`, and so on, until the control is gone or brings nothing new. */
export async function readPages(
  context: ToolContext,
  read: () => Promise<PageText>,
  next: Target | undefined,
  most: number,
): Promise<{ pages: PageText[]; turns: number }> {
  const { run, takeStep } = context;
  const shows = (name: string): boolean => run.trace.pages.at(-1)?.text.includes(name) ?? false;
  let page = await read();
  const pages = [page];
  let turns = 0;
  for (let target = next; target && turns + 1 < most; ) {
    const shownBefore = run.trace.pages.at(-1)?.text ?? "";
    const { result, target: control } = (await takeStep(run, { type: "click", target, timeoutMs: 1000 })).outcome;
    if (!result.ok) {
      const { code, message } = result.error;
      if (END_OF_PAGES.has(code) && (turns > 0 || code === "target_disabled")) break;
      throw new StepFailure(code, `The next page could not be opened: ${message}`);
    }
    const previous = page;
    page = await read();
    if (pages.some(({ lines }) => Bun.deepEquals(lines, page.lines))) break;
    if (hasGrownFrom(page, previous)) pages.pop();
    pages.push(page);
    turns++;
    if (control?.name && shownBefore.includes(control.name) && !shows(control.name)) break;
    // A ref dies with its page.
    if (control?.name) target = { name: control.name, exact: true, nth: 0 };
  }
  return { pages, turns };
}

/** One text, without the menus and footers that frame every page. */
export function joinPages(pages: PageText[]): string {
  const texts = pages.map(({ heading, lines }, index) => {
    const before = pages[index - 1]?.lines ?? [];
    const start = Math.max(0, sharedLines(lines, before) - MARGIN_LINES);
    const end = Math.max(0, sharedLines(lines.toReversed(), before.toReversed()) - MARGIN_LINES);
    return [heading, ...lines.slice(start, lines.length - end)].join("\n");
  });
  return texts.join("\n");
}

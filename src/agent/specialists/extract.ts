import { z } from "zod";
import { type Target, targetSchema } from "../../contract/actions.ts";
import { observe, type RunContext } from "../context.ts";
import type { JsonSchema } from "../result-schema.ts";
import { extractFrom, merge } from "./extraction.ts";
import { answerWithData, type Desk, defineTool, StepFailure } from "./tool.ts";

const MAX_PAGES = 50;
/** How a "next" control says that there is no next page. */
const END_OF_PAGES = new Set(["target_not_found", "target_disabled"]);

export const WHAT_ALIASES = ["instruction", "instructions", "query", "goal", "task", "prompt", "description", "text"];

/** The open page or PDF, whole, with its address. */
export async function pageText(run: RunContext): Promise<string> {
  const { title, url, text } = await observe(run);
  return `Page: ${title} (${url})\n${text}`;
}

async function pagesFrom({ run, takeStep }: Desk, next: Target | undefined, most: number): Promise<string[]> {
  const texts = [await pageText(run)];
  let target = next;
  while (target && texts.length < most) {
    const { outcome } = await takeStep(run, { type: "click", target, timeoutMs: 500 });
    if (!outcome.result.ok) {
      const { code, message } = outcome.result.error;
      if (END_OF_PAGES.has(code) && (texts.length > 1 || code === "target_disabled")) break;
      throw new StepFailure(code, `The next page could not be opened: ${message}`);
    }
    const shown = run.trace.pages.map(({ text }) => text).slice(-1);
    const text = await pageText(run);
    if (texts.includes(text) || (!outcome.navigated && shown.some((before) => text.endsWith(before)))) break;
    texts.push(text);
    // A ref dies with its page.
    target = outcome.target?.name ? { name: outcome.target.name, exact: true, nth: 0 } : target;
  }
  return texts;
}

/** Drops the lines that frame every page (menus, footers), and those that a growing page had already. */
function withoutRepeats(texts: string[]): string {
  const pages = texts.map((text) => text.split("\n"));
  const fresh = pages.map((lines, index) => {
    const before = pages[index - 1];
    if (!before) return lines;
    let start = 1;
    while (start < lines.length && lines[start] === before[start]) start++;
    let end = 0;
    while (
      end < lines.length - start &&
      lines.at(-1 - end) === before.at(-1 - end) &&
      !lines.at(-1 - end)?.startsWith("|")
    )
      end++;
    const head = lines.slice(0, start).findLastIndex((line) => !line.startsWith("|")) + 1;
    const columns = head < start && lines[start]?.startsWith("|") ? lines.slice(head, head + 1) : [];
    return [...lines.slice(0, 1), ...columns, ...lines.slice(start, lines.length - end)];
  });
  return fresh.flat().join("\n");
}

/** The same extraction on another page adds to the earlier one. */
function withEarlier({ trace }: RunContext, what: string | undefined, data: unknown): unknown {
  const earlier = trace.steps.findLast((step) => step.data !== undefined);
  const isSame = earlier?.action.type === "extract" && earlier.action.what === what;
  const holdsList = (value: unknown): boolean => Array.isArray(value) || Object.values(value ?? {}).some(Array.isArray);
  return isSame && holdsList(data) ? merge(earlier.data, data, () => false) : data;
}

export const extractTool = defineTool({
  type: "extract",
  specialist: "extraction",
  description:
    "Pull data or a summary out of the whole page or PDF, however long, in the result's schema. With next (the next-page control) it goes through every page, or that many pages. Repeated with the same what, lists add up.",
  fields: {
    what: z.string().optional(),
    next: targetSchema.optional(),
    pages: z.int().min(1).optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
  },
  aliases: { what: WHAT_ALIASES },
  onlyLooks: true,
  async perform({ what, next, pages, schema }, desk) {
    const { run } = desk;
    const texts = await pagesFrom(desk, next, Math.min(pages ?? MAX_PAGES, MAX_PAGES));
    const shape: JsonSchema | undefined = schema ?? run.request.schema;
    const data = await extractFrom(run, withoutRepeats(texts), what ?? run.request.task ?? "", shape);
    const all = withEarlier(run, what, data);
    const cut = next && texts.length === MAX_PAGES ? `; stopped at the limit, more may follow` : "";
    const rows = Array.isArray(all) ? `${all.length} items held, ` : "";
    return {
      ...answerWithData(all),
      result: { ok: true, text: `(${rows}${texts.length} page(s) read${cut}) ${JSON.stringify(all)}` },
    };
  },
});

import { z } from "zod";
import { targetSchema } from "../../contract/actions.ts";
import type { RunContext } from "../context.ts";
import { extractFrom, merge, WHAT_ALIASES, wantsLinks } from "./extraction.ts";
import { joinPages, readPage, readPages } from "./paging.ts";
import { defineTool } from "./tool.ts";

const MAX_PAGES = 50;

const holdsList = (value: unknown): boolean => Array.isArray(value) || Object.values(value ?? {}).some(Array.isArray);

/** The same extraction on another page adds to the earlier one. Another question on the same page replaces it. */
function withEarlier({ trace, request, driver }: RunContext, what: string | undefined, data: unknown): unknown {
  const earlier = trace.steps.findLast((step) => step.data !== undefined);
  if (earlier?.action.type !== "extract" || !holdsList(data)) return data;
  const hasMovedOn =
    trace.steps.slice(trace.steps.indexOf(earlier)).some(({ action }) => action.type === "click") ||
    earlier.outcome.url !== driver.url;
  return earlier.action.what === what || (request.schema && hasMovedOn) ? merge(earlier.data, data, () => false) : data;
}

export const extractTool = defineTool({
  type: "extract",
  traits: { specialist: "extraction", onlyLooks: true, answers: "other" },
  description: "data or a summary from the whole page, a PDF or a file; with next, through all pages",
  fields: {
    what: z.string().optional(),
    target: targetSchema.optional(),
    next: targetSchema.optional(),
    pages: z.int().min(1).optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
  },
  aliases: { what: WHAT_ALIASES },
  async perform({ what, target, next, pages: most = MAX_PAGES, schema }, context) {
    const { run } = context;
    const wanted = what ?? run.request.task ?? "";
    const shape = schema ?? run.request.schema;
    const source = { target, withLinks: wantsLinks(wanted, shape) };
    const { pages, turns } = await readPages(
      context,
      () => readPage(context, run, source),
      next,
      Math.min(most, MAX_PAGES),
    );
    const data = withEarlier(run, what, await extractFrom(run, joinPages(pages), wanted, shape));
    const notes = [
      Array.isArray(data) && `${data.length} items are held for done or compute`,
      next && `${turns + 1} pages were read`,
      turns + 1 === MAX_PAGES && "more may follow",
    ].filter(Boolean);
    return {
      data,
      result: { ok: true, text: (notes.length > 0 ? `(${notes.join("; ")}) ` : "") + JSON.stringify(data) },
    };
  },
});

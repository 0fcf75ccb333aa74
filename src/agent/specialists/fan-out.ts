import { z } from "zod";
import { type Target, targetSchema } from "../../contract/actions.ts";
import type { RunContext } from "../context.ts";
import { createTrace } from "../trace.ts";
import { extractFrom, WHAT_ALIASES, wantsLinks } from "./extraction.ts";
import { joinPages, readPage } from "./paging.ts";
import { answerWithData, defineTool, StepFailure, type ToolContext } from "./tool.ts";

const MAX_PAGES = 50;
const TABS_AT_ONCE = 4;

type Visit = { url: string; data: unknown } | { url: string; error: string };

/** Snapshots show no addresses, so a model names links. */
async function addressOf({ run, takeStep }: ToolContext, target: Target): Promise<string> {
  const { outcome } = await takeStep(run, { type: "hover", target });
  if (!outcome.result.ok) throw new StepFailure(outcome.result.error.code, outcome.result.error.message);
  if (!outcome.target?.href)
    throw new StepFailure("target_not_found", `"${outcome.target?.name}" is not a link. Click it instead.`);
  return outcome.target.href;
}

async function visit(context: ToolContext, lane: RunContext, url: string, what: string): Promise<Visit> {
  const { run, takeStep } = context;
  const { outcome } = await takeStep(lane, { type: "goto", url });
  if (!outcome.result.ok) return { url, error: outcome.result.error.message };
  try {
    const text = joinPages([await readPage(context, lane, { withLinks: wantsLinks(what) })]);
    run.trace.readings.push({ at: run.trace.steps.length + 1, url: outcome.url, text });
    return { url: outcome.url, data: await extractFrom(lane, text, what) };
  } catch (error) {
    if (error instanceof StepFailure) return { url, error: error.message };
    throw error;
  }
}

async function visitAll(context: ToolContext, urls: string[], what: string): Promise<Visit[]> {
  const { run } = context;
  const visits: Visit[] = [];
  const queue = urls.entries();
  const halt = new AbortController();
  const host = { ...run.host, signal: AbortSignal.any([run.host.signal, halt.signal]) };
  // Approving the whole step approved its pages.
  const request = {
    ...run.request,
    approve: run.request.approve === "all" ? ("submits" as const) : run.request.approve,
  };

  async function work(): Promise<void> {
    await using driver = await host.openLane();
    const trace = { ...createTrace(), pages: [...run.trace.pages], brief: run.trace.brief };
    const lane = { ...run, request, host, driver, isSideTab: true, trace };
    for (const [index, url] of queue) visits[index] = await visit(context, lane, url, what);
  }
  const tabs = Math.min(TABS_AT_ONCE, urls.length);
  await Promise.all(Array.from({ length: tabs }, () => work().catch((error) => halt.abort(error))));
  host.signal.throwIfAborted();
  return visits;
}

export const fanOutTool = defineTool({
  type: "fan_out",
  traits: { specialist: "extraction", answers: "other", untraceable: true },
  description: "extract from each, in parallel tabs",
  fields: {
    what: z.string().optional(),
    links: z.array(targetSchema).max(MAX_PAGES).optional(),
    urls: z.array(z.string().min(1).max(8192)).max(MAX_PAGES).optional(),
  },
  aliases: { what: WHAT_ALIASES, urls: ["items"], links: ["targets"] },
  async perform({ what, links = [], urls = [] }, context) {
    const addresses = urls.map((url) =>
      url.includes("{{") ? url : (URL.parse(url, context.run.driver.url)?.href ?? url),
    );
    for (const link of links) addresses.push(await addressOf(context, link));
    if (addresses.length === 0) throw new StepFailure("invalid_request", "Give fan_out links or urls.");
    return answerWithData(await visitAll(context, addresses, what ?? context.run.request.task ?? ""));
  },
});

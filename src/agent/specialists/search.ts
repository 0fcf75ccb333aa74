import { z } from "zod";
import { LegworkError, messageOf } from "../../base/errors.ts";
import { type AgentServices, metered, type RunContext, withVars } from "../context.ts";
import { secretsIn } from "../steps/expand.ts";
import { shorten } from "../text.ts";
import { failureOf } from "../trace.ts";
import { answer, defineTool, StepFailure } from "./tool.ts";

const MAX_RESULTS = 8;
const TIMEOUT_MS = 20_000;

const text = z.string().nullish();
const serpApiSchema = z.object({
  organic_results: z.array(z.object({ title: text, link: text, snippet: text })).default([]),
});
const searxngSchema = z.object({ results: z.array(z.object({ title: text, url: text, content: text })) });

type Found = (string | null | undefined)[][];

/** The operator chose these addresses, so they may be private and do not pass the address policy. */
async function getJson(
  service: string,
  address: string,
  query: Record<string, string>,
  signal: AbortSignal,
): Promise<unknown> {
  const response = await fetch(`${address}?${new URLSearchParams(query)}`, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  if (response.ok) return response.json();
  const advice = service === "SearXNG" && response.status === 403 ? " Add json to its search.formats." : "";
  throw new Error(`${service} answered ${response.status}.${advice}`);
}

async function resultsOf(
  { SERPAPI_KEY, SERPAPI_URL, SEARXNG_URL = "" }: AgentServices["settings"],
  q: string,
  signal: AbortSignal,
): Promise<Found> {
  if (SERPAPI_KEY) {
    const body = await getJson("SerpAPI", SERPAPI_URL, { engine: "google", q, api_key: SERPAPI_KEY }, signal);
    return serpApiSchema.parse(body).organic_results.map(({ title, link, snippet }) => [title, link, snippet]);
  }
  const body = await getJson("SearXNG", `${SEARXNG_URL.replace(/\/+$/, "")}/search`, { q, format: "json" }, signal);
  return searxngSchema.parse(body).results.map(({ title, url, content }) => [title, url, content]);
}

async function search(run: RunContext, query: string): Promise<Found> {
  const { settings, models } = run.services;
  const { signal } = run.host;
  if (settings.SERPAPI_KEY || settings.SEARXNG_URL) {
    return resultsOf(settings, query, signal).catch((error) => {
      signal.throwIfAborted();
      const cause = messageOf(error).replaceAll(settings.SERPAPI_KEY ?? "\0", "");
      throw new StepFailure("unavailable", `The search failed: ${shorten(cause, 200)}`);
    });
  }
  if (!models.search)
    throw new StepFailure("unavailable", "There is no web search (SERPAPI_KEY, SEARXNG_URL or a paid Gemini key).");
  const grounded = await models.search(query, metered(run)).catch((error: unknown) => {
    throw error instanceof LegworkError && error.code === "unavailable"
      ? new StepFailure(error.code, error.message)
      : error;
  });
  return grounded.sources.map(({ title, url }, index) => [
    title,
    url,
    index === 0 ? `Summary of all results: ${grounded.answer}` : "",
  ]);
}

const hasFailed = ({ trace }: RunContext): boolean =>
  trace.steps.some((step) => step.action.type === "search" && failureOf(step)?.code === "unavailable");

export const searchTool = defineTool({
  type: "search",
  traits: { specialist: "search", answers: "site", untraceable: true },
  description: "the web; open a result before you rely on it",
  fields: { query: z.string().min(1).max(2000) },
  aliases: { query: ["q", "text"] },
  isOffered(run) {
    const { settings, models } = run.services;
    const isSetUp = Boolean(settings.SERPAPI_KEY ?? settings.SEARXNG_URL ?? models.search);
    return isSetUp && !run.hints.throughPortal && !hasFailed(run);
  },
  async perform({ query }, { run }) {
    if (secretsIn(run, query).length > 0) throw new StepFailure("blocked_secret", "A secret cannot be searched for.");
    if (hasFailed(run)) throw new StepFailure("unavailable", "Search has failed in this run. Open a site with goto.");
    const found = await search(run, run.host.redactor.text(withVars(run, query)));
    const lines = found
      .slice(0, MAX_RESULTS)
      .map(([title, url, snippet]) => `- ${title} <${url}> ${shorten(snippet ?? "", 1000)}`);
    return answer(lines.join("\n") || "Nothing was found.");
  },
});

import { namesIn } from "../../base/templates.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { deniesDownloads } from "../brief.ts";
import type { RunContext } from "../context.ts";
import { asData, clip, joined, section, shorten } from "../text.ts";

const MAX_MESSAGES = 6;
const MAX_FILES = 20;
const VALUE_LENGTHS = [1000, 200, 60, 20];

/** Every var is named, since the model writes the name. Values are cut as far as need be. */
function varLines({ request, vars, carried, host }: RunContext, tokens: number): string {
  const used = namesIn(request.task ?? "").filter((name) => vars.has(name));
  const names = [...new Set([...used, ...Object.keys(request.vars ?? {}), ...carried])];
  const lineOf = (name: string, length: number): string => {
    const value = vars.get(name) ?? "";
    const date = host.dateOf?.(value);
    return `{{${name}}} = ${JSON.stringify(shorten(value, length))}${date ? ` (as a date, ${date})` : ""}`;
  };
  const listing = (length: number): string => names.map((name) => lineOf(name, length)).join("\n");
  return VALUE_LENGTHS.map(listing).find((text) => estimateTokens(text) <= tokens) ?? clip(listing(8), tokens * 2);
}

function facts(run: RunContext): string {
  const { hints, request, host, vars } = run;
  const portal = hints.entryUrl ?? request.url;
  const domains = run.allowedDomains ?? host.setup.allowedDomains;
  return [
    `Today is ${vars.get("today")}.`,
    portal &&
      (hints.throughPortal || (hints.entryUrl && hints.urls.length === 1)) &&
      `Do all the work through ${portal} and its links.`,
    hints.count && hints.count > 1 && `The task asks for ${hints.count} items.`,
    deniesDownloads(run) && "Downloads are forbidden.",
    domains && `Only these sites can be opened: ${shorten(domains.join(", "), 300)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The part of the prompt that stays the same for the whole run, to be built within some tokens. */
export async function taskPromptOf(run: RunContext): Promise<(tokens: number) => string> {
  const { request, host, secrets } = run;
  const [messages, files] = await Promise.all([host.sessionId ? host.messages() : [], host.files.names()]);
  const conversation = messages
    .slice(-MAX_MESSAGES)
    .map(({ role, content }, index, all) => `${role}: ${shorten(content, index === all.length - 1 ? 1500 : 300)}`);
  const secretLines = [...secrets].map(([name, { domains }]) => `{{${name}}} (on ${shorten(domains.join(", "), 100)})`);
  return (tokens) =>
    joined([
      section(
        "Earlier in this conversation:",
        conversation.length > 0 && asData(clip(conversation.join("\n"), tokens * 0.3)),
      ),
      section("Task:", request.task),
      section("Vars:", varLines(run, tokens * 0.5)),
      section("Secrets, filled in as you type them:", clip(secretLines.join("\n"), tokens * 0.1)),
      section("Files for upload:", files.length > 0 && clip(JSON.stringify(files.slice(-MAX_FILES)), tokens * 0.1)),
      section(
        "The result must fit this JSON Schema:",
        request.schema && clip(JSON.stringify(request.schema), tokens * 0.5),
      ),
      section("Workspace:", request.workspace && run.services.sandbox?.description),
      facts(run),
    ]);
}

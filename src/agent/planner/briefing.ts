import { namesIn } from "../../base/templates.ts";
import { deniesDownloads, type RunContext } from "../context.ts";
import { asData, clip, shorten } from "../text.ts";

const MAX_MESSAGES = 6;
const MAX_FILES = 20;

export const section = (title: string, body: string | undefined | false): string => (body ? `${title}\n${body}` : "");

export const joined = (sections: string[]): string => sections.filter(Boolean).join("\n\n");

function varLines({ request, vars }: RunContext): string {
  const names = new Set([
    ...namesIn(request.task ?? "").filter((name) => vars.has(name)),
    ...Object.keys(request.vars ?? {}),
  ]);
  return [...names].map((name) => `{{${name}}} = ${JSON.stringify(shorten(vars.get(name) ?? "", 300))}`).join("\n");
}

function facts(run: RunContext): string {
  const { intent, request, host, vars } = run;
  const portal = intent.entryUrl ?? request.url;
  const domains = run.allowedDomains ?? host.setup.allowedDomains;
  return [
    `Today is ${vars.get("today")}.`,
    portal && (intent.throughPortal || intent.entryUrl) && `Do all the work through ${portal} and its links.`,
    intent.count && intent.count > 1 && `The task asks for ${intent.count} items.`,
    deniesDownloads(run) && "Downloads are forbidden.",
    domains && `Only these sites can be opened: ${shorten(domains.join(", "), 300)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The part of the prompt that stays the same for the whole run, to be built within some tokens. */
export async function briefingOf(run: RunContext): Promise<(tokens: number) => string> {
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
      section("Task:", clip(request.task ?? "", tokens * 0.7)),
      section("Vars:", clip(varLines(run), tokens * 0.4)),
      section("Secrets, filled in as you type them:", clip(secretLines.join("\n"), tokens * 0.1)),
      section("Files for upload:", files.length > 0 && clip(JSON.stringify(files.slice(-MAX_FILES)), tokens * 0.1)),
      section(
        "The result must fit this JSON Schema:",
        request.schema && clip(JSON.stringify(request.schema), tokens * 0.3),
      ),
      facts(run),
    ]);
}

import { namesIn, stringsIn } from "../../base/templates.ts";
import type { ActOptions } from "../../browser/types.ts";
import { ACTION_TRAITS, type Action, actionSchema } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { holdsName } from "../../text/phrases.ts";
import { deniesDownloads } from "../brief.ts";
import { type RunContext, withVars } from "../context.ts";
import { holdEntries } from "../dry-run.ts";
import { confineSecrets, expand, secretsIn } from "../steps/expand.ts";
import type { Performed, Tool, ToolContext } from "./tool.ts";

/** Every prompt carries these, so an action whose name and fields say enough has none. New ones get their description. */
const HINTS: Partial<Record<Action["type"], string>> = {
  goto: "",
  back: "",
  forward: "",
  reload: "",
  click: "",
  click_at: "",
  hover: "",
  hover_at: "",
  check: "",
  drag: "",
  upload: "",
  download: "",
  screenshot: "",
  pdf: "",
  tab: "index from 0",
  fill: "a date as YYYY-MM-DD",
  type: "at the focus",
  press: "Enter, Control+A",
  select: "by label, in any list or autocomplete; opens it itself",
  scroll: "",
  wait: "",
  read: "the whole page or PDF",
  find: "on the whole page, with refs",
};

/** Actions that few runs need are left out of the others' prompts. They work all the same. */
const WANTED: Partial<Record<Action["type"], (run: RunContext) => boolean>> = {
  read_table: () => false,
  download: (run) => !deniesDownloads(run),
  forward: ({ request }) => /forward|前进/i.test(request.task ?? ""),
  screenshot: ({ request }) => /screen ?shot|capture|picture|image|截[图屏]/i.test(request.task ?? ""),
  pdf: ({ request }) => /pdf|print|save|download|打印|保存|下载/i.test(request.task ?? ""),
};

/** The parts of an action that reach the page. Elsewhere a secret is only compared with the page's text. */
function typedBy(action: Action): unknown {
  if (action.type === "fill") return action.value;
  if (action.type === "type") return action.text;
  if (action.type === "press") return action.key;
  return action.type === "select" ? action.option : undefined;
}

/** An option that comes from a var is data, so a longer name that only begins with it will not do. */
function wholeOptions(run: RunContext, action: Action): ActOptions["acceptsOption"] {
  const written = stringsIn(typedBy(action)).filter((text) => namesIn(text).some((name) => run.vars.has(name)));
  return written.length === 0 ? undefined : (label) => written.some((text) => holdsName(label, withVars(run, text)));
}

async function perform(step: StepAction, { run, options, beforeSend }: ToolContext): Promise<Performed> {
  const written = actionSchema.parse(step);
  const isWait = written.type === "wait";
  const action = expand(run, written, !isWait);
  const address = "url" in action && !isWait ? action.url : undefined;
  const confined =
    address === undefined
      ? undefined
      : confineSecrets(run, step.url, URL.parse(address, run.driver.url)?.href ?? address);
  confineSecrets(run, written.dialog, run.driver.url);
  const secretDomains = secretsIn(run, [typedBy(written), written.dialog]).map(({ domains }) => domains);
  return run.driver.act(action, {
    files: run.host.files,
    signal: run.host.signal,
    downloads: deniesDownloads(run) ? "deny" : "allow",
    allowedDomains: confined ?? run.allowedDomains,
    secretDomains: secretDomains.length > 0 ? secretDomains : undefined,
    logins: run.logins,
    beforeSend,
    hold: run.dryRun && holdEntries(run),
    acceptsOption: options.acceptsOption ?? wholeOptions(run, written),
    // No approval was asked for a step that only looks, so it may press nothing.
    leavesConsent: run.request.approve === "all" && ACTION_TRAITS[written.type].onlyLooks,
    dateOf: run.host.dateOf,
    glimpses: true,
  });
}

/** The navigation, interaction, page analysis and timing specialists: one tool for each browser action. */
export const browserTools: Tool[] = actionSchema.options.map((schema) => {
  const type = schema.shape.type.value;
  const needsTarget = "target" in schema.shape && !schema.shape.target.safeParse(undefined).success;
  return {
    type,
    traits: ACTION_TRAITS[type],
    schema,
    hint: HINTS[type],
    aliases: { value: ["text"], option: ["value", "options"], text: ["value"] },
    isOffered: (run) => !(needsTarget && run.request.mode === "vision") && (WANTED[type]?.(run) ?? true),
    perform,
  };
});

import { type Action, actionSchema } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { canSee, deniesDownloads, type RunContext } from "../context.ts";
import { confineSecrets, expand, secretsIn } from "../steps/expand.ts";
import type { Desk, Performed, Tool } from "./tool.ts";

const SPECIALISTS: Record<Action["type"], "navigation" | "interaction" | "analysis" | "timing"> = {
  goto: "navigation",
  back: "navigation",
  forward: "navigation",
  reload: "navigation",
  tab: "navigation",
  download: "navigation",
  click: "interaction",
  click_at: "interaction",
  hover: "interaction",
  fill: "interaction",
  type: "interaction",
  press: "interaction",
  select: "interaction",
  check: "interaction",
  drag: "interaction",
  upload: "interaction",
  scroll: "analysis",
  read: "analysis",
  find: "analysis",
  screenshot: "analysis",
  pdf: "analysis",
  wait: "timing",
};

/** Actions that few runs need are left out of the others' prompts. They work all the same. */
const WANTED: Partial<Record<Action["type"], (run: RunContext) => boolean>> = {
  download: (run) => !deniesDownloads(run),
  click_at: (run) => run.request.mode === "vision" || canSee(run),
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

async function perform(step: StepAction, { run, beforeSend }: Desk): Promise<Performed> {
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
    beforeSend,
  });
}

/** The navigation, interaction, page analysis and timing specialists: one tool for each browser action. */
export const browserTools: Tool[] = actionSchema.options.map((schema) => {
  const type = schema.shape.type.value;
  const specialist = SPECIALISTS[type];
  const needsTarget = "target" in schema.shape && !schema.shape.target.safeParse(undefined).success;
  return {
    type,
    specialist,
    schema,
    onlyLooks: specialist === "analysis" || specialist === "timing",
    aliases: { value: ["text"], option: ["value", "options"], text: ["value"] },
    isOffered: (run) => !(needsTarget && run.request.mode === "vision") && (WANTED[type]?.(run) ?? true),
    perform,
  };
});

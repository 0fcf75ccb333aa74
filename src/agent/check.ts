import { invalid } from "../base/errors.ts";
import { Redactor } from "../base/redactor.ts";
import { allVars, missingNames, stringsIn, substituteInUrl } from "../base/templates.ts";
import type { RunRequest } from "../contract/runs.ts";
import { isHttpUrl } from "../contract/sessions.ts";
import { parseInstructions } from "./instructions/parse.ts";
import { openSecrets } from "./secrets.ts";

/** Refuses what is wrong with a request before it costs a browser. */
export function checkRequest(request: RunRequest): void {
  const vars = allVars(request.vars);
  const secrets = openSecrets(request.secrets, new Redactor());
  const twice = [...secrets.keys()].find((name) => Object.hasOwn(request.vars ?? {}, name));
  if (twice) throw invalid(`vars.${twice}`, "A secret has this name too. Rename one of them.");

  const { task, url, actions, confirm, signIn } = request;
  if (request.mode === "bridge" && request.dryRun) throw invalid("dryRun", "A bridge run must send its messages.");
  if (request.mode === "bridge" && !task) throw invalid("task", "A bridge run needs a task to send to the chat.");
  if (request.mode === "bridge" && !url && !request.sessionId)
    throw invalid("url", "Give the address of the chat page.");
  const isGiven = (name: string): boolean => vars.has(name) || secrets.has(name);
  const [name] = stringsIn([task, url, actions, confirm, signIn]).flatMap((text) => missingNames(text, isGiven));
  if (name) throw invalid(`vars.${name}`, `{{${name}}} is used but has no value. Add it to vars or secrets.`);

  for (const [field, written] of Object.entries({ url, "confirm.url": confirm?.url, "signIn.url": signIn?.url })) {
    const address = written && substituteInUrl(written, (name) => vars.get(name));
    if (address === undefined || isHttpUrl(address)) continue;
    throw invalid(field, "Give a whole http or https address, such as https://example.com/.");
  }
  if (confirm?.task !== undefined && !parseInstructions(confirm.task)) {
    throw invalid("confirm.task", 'Word it as literal steps, such as: Fill "Search" with {{name}}, then press Enter.');
  }
}

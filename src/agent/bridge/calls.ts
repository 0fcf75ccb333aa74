import { messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { LOST_MARKUP } from "../../browser/view/chat.ts";
import type { StepAction } from "../../contract/runs.ts";
import { decisionSchema } from "../planner/decision.ts";
import { browserTools } from "../specialists/browser.ts";
import type { ToolCall } from "./protocol.ts";

/** A call that cannot be understood. Its message goes to the chat. */
export class Malformed extends Error {}

const FENCE = /^(`{3,}|~{3,})(?:[\w+-]*[ \t]*\n|(?:bash|sh|json)? )?/;
const SPANNED = new RegExp(`^\\s*([\`${LOST_MARKUP}])((?:(?!\\1).)*)\\1\\s*$`, "s");
const FILE_HEAD = /^(read|write|patch) ?:[ \t]*(.*)\n?/i;
const PATCHES = [
  /^\s*\[\[FIND\]\](?:[ \t]*\n| )?(.*?)[\n ]?\[\[REPLACE\]\](?:[ \t]*\n| )?(.*)$/s,
  /^(?=.*>{7} REPLACE\s*$)\s*<{7} SEARCH[\n ](.*?)[\n ]={7}[\n ](.*?)[\n ]?>{7} REPLACE\s*$/s,
];

/** Without the fence or the code span that wraps all of it. */
function unwrapped(text: string): string {
  const whole = text.trim();
  const [opening = "", fence = ""] = FENCE.exec(whole) ?? [];
  const rest = whole.slice(opening.length);
  if (!fence || !rest.endsWith(fence)) return SPANNED.exec(text)?.[2] ?? text;
  return rest.slice(0, -fence.length).replace(/\n?(?<![ \t])[ \t]*$/, "");
}

function terminalCall(body: string): StepAction[] {
  if (!body) throw new Malformed("The TERMINAL call is empty.");
  return [{ type: "terminal", command: body.replaceAll("\u00a0", " ") }];
}

function fileCall(body: string): StepAction[] {
  const [head, verb = "", line = ""] = FILE_HEAD.exec(body) ?? [];
  const op = verb.toLowerCase();
  // Where the page has joined all lines, the path ends at the first space.
  const isJoined = op !== "read" && !body.includes("\n");
  const [path = "", ...words] = isJoined ? line.split(" ") : [line];
  if (!head || !path.trim()) throw new Malformed("A FILE call starts with read: PATH, write: PATH or patch: PATH.");
  const rest = unwrapped(isJoined ? words.join(" ") : body.slice(head.length));
  const file = { type: "file", op, path: unwrapped(path).trim() };
  if (op === "read") return [file];
  if (op === "write") return [{ ...file, content: rest && `${rest}\n` }];
  const [, find, replace] = PATCHES.map((form) => form.exec(rest)).find(Boolean) ?? [];
  if (find === undefined) throw new Malformed("A patch is a line [[FIND]], the old text, a line [[REPLACE]], the new.");
  return [{ ...file, find, replace }];
}

/** One value or one a line, also if the page has curled the quotation marks. */
function jsonIn(body: string): unknown {
  const straight = body.replace(/[“”]/g, '"').replaceAll("\u00a0", " ");
  let cause: unknown;
  for (const text of [body, straight, `[${straight.replace(/\}\s+\{/g, "},{")}]`]) {
    try {
      return JSON.parse(text);
    } catch (error) {
      cause ??= error;
    }
  }
  throw new Malformed(`The BROWSER call is not JSON: ${messageOf(cause)}.`);
}

function browserCall(body: string): StepAction[] {
  const json = jsonIn(body);
  const given = [isRecord(json) && "actions" in json ? json.actions : json].flat();
  const { data, error } = decisionSchema.shape.actions.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!data) throw new Malformed(`BROWSER action ${issue?.path.join(".")}: ${issue?.message}`);
  const stray = data.find(({ type }) => !browserTools.some((tool) => tool.type === type));
  if (stray) throw new Malformed(`There is no browser action "${stray.type}".`);
  return data;
}

const READERS = new Map([
  ["TERMINAL", terminalCall],
  ["FILE", fileCall],
  ["BROWSER", browserCall],
]);

/** The steps that a call asks for. Throws `Malformed`. */
export function actionsOf({ tool, body }: ToolCall): StepAction[] {
  const reader = READERS.get(tool);
  if (!reader) throw new Malformed(`There is no tool "${tool}"; there are ${[...READERS.keys()].join(", ")}.`);
  const text = unwrapped(body).trim();
  // To guess between * and _ could turn a name into a wildcard.
  if (text.includes(LOST_MARKUP))
    throw new Malformed(`The chat drew part of the ${tool} call in bold or italics. Put the call in a code fence.`);
  return reader(text);
}

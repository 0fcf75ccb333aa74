import { LegworkError } from "../base/errors.ts";
import type { Lookup } from "../base/templates.ts";
import { LIMITS } from "./limits.ts";
import type { Command } from "./sandbox.ts";

const PIECES = /\{\{([^{}\n]+)\}\}|\\[^{]|['"]|(?<!<)<<(?!<)/gs;
const INERT = /^[\p{L}\p{N}_.,@:+/-]+$/u;

/**
 * Fills `{{name}}` into a shell command. A value that could mean anything to a shell goes by the environment, so it
 * is never parsed.
 */
export function scriptOf(written: string, lookup: Lookup): Pick<Command, "script" | "env"> {
  const env: Record<string, string> = {};
  let quote = "";
  let inDocument = false;
  const script = written.replace(PIECES, (piece, name: string | undefined) => {
    if (piece === "<<") inDocument ||= !quote;
    else if (piece === "'" || piece === '"') quote = quote === piece ? "" : quote || piece;
    else if (piece === "\\'" && quote === "'") quote = "";
    const value = name === undefined ? undefined : lookup(name.trim());
    if (value === undefined || INERT.test(value)) return value ?? piece;
    if (inDocument)
      throw new LegworkError("invalid_request", `${piece} cannot go into a here-document. Use the file tool.`);
    const variable = `VALUE_${Object.keys(env).length}`;
    env[variable] = value;
    return quote === '"' ? `\${${variable}}` : `${quote}"\${${variable}}"${quote}`;
  });
  const all = script + Object.values(env).join("");
  if (all.includes("\0")) throw new LegworkError("invalid_request", "A command cannot hold a NUL character.");
  if (Buffer.byteLength(all) > LIMITS.commandBytes)
    throw new LegworkError(
      "limit_exceeded",
      `A command may have ${LIMITS.commandBytes} bytes. Put the rest in a file.`,
    );
  return { script, env };
}

import { styleText } from "node:util";
import { type Logger, pino } from "pino";
import { maskPasswords } from "./address-passwords.ts";
import { credentialsIn, type Settings } from "./settings.ts";

export type Log = Logger;

interface Output {
  isTTY?: boolean;
  write(text: string): unknown;
}

const LEVEL_COLOURS: Record<string, "dim" | "yellow" | "red"> = { debug: "dim", warn: "yellow", error: "red" };
/** Shorter values are placeholders such as "x", and hiding them would garble every line. */
const MIN_CREDENTIAL_LENGTH = 8;
const OWN_CREDENTIALS = /\b(?:lwk|lwt|lwx|whsec)_[\w+/=-]{20,}/;

/** One line for a terminal. Pages write much of what is logged, so control characters are dropped. */
function readable(line: string): string {
  const { time, level, msg = "", runId, err } = JSON.parse(line);
  const message = String(msg).replace(/\p{Cc}+/gu, " ");
  const colour = LEVEL_COLOURS[level];
  const prefix = [new Date(time).toTimeString().slice(0, 8), runId?.slice(-6)].filter(Boolean).join(" ");
  const stack = err?.stack ? `\n${String(err.stack).replace(/[^\P{Cc}\n]+/gu, " ")}` : "";
  return `${styleText("dim", prefix)} ${colour ? styleText(colour, message) : message}${stack}\n`;
}

/** Writes JSON lines when piped and readable lines to a terminal, with every configured credential hidden. */
export function createLog(settings: Settings, output: Output = process.stderr): Log {
  const configured = credentialsIn(settings)
    .filter((value) => value.length >= MIN_CREDENTIAL_LENGTH)
    .map((value) => RegExp.escape(JSON.stringify(value).slice(1, -1)));
  const credentials = new RegExp([...configured, OWN_CREDENTIALS.source].join("|"), "g");
  return pino(
    {
      level: settings.LOG_LEVEL,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    {
      write(line: string): void {
        const safe = maskPasswords(line).replace(credentials, "[hidden]");
        output.write(output.isTTY ? readable(safe) : safe);
      },
    },
  );
}

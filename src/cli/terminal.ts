import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** Colour for stderr, where all progress goes; none when it is piped or NO_COLOR is set. */
export const paint = (style: Style, text: string): string =>
  process.stderr.isTTY ? styleText(style, text, { stream: process.stderr }) : text;

/** Text from a page or a model must not steer the terminal. */
export const printable = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, "");

export const mark = (ok: boolean): string => (ok ? paint("green", "✓") : paint("red", "✗"));

export function say(line = ""): void {
  process.stderr.write(`${line}\n`);
}

/** Writes a command's result, and resolves once it has left the process. */
export function print(text: string): Promise<void> {
  const shown = process.stdout.isTTY ? printable(text) : text;
  return new Promise((resolve) => process.stdout.write(`${shown}\n`, () => resolve()));
}

export const statusWord = (status: string): string =>
  paint(["bold", status === "succeeded" ? "green" : "red"], status.charAt(0).toUpperCase() + status.slice(1));

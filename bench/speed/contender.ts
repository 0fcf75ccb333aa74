import { launch } from "puppeteer";
import { requireChrome } from "../support/setup-error.ts";

/** One tool, used through the fastest door that it has. Targets are the refs of its own last snapshot. */
export interface Contender extends AsyncDisposable {
  name: string;
  open(url: string): Promise<unknown>;
  snapshot(): Promise<string>;
  refOf(snapshot: string, name: string): string | undefined;
  /** These end with a snapshot, and give it. */
  click(ref: string): Promise<string>;
  fill(fields: [ref: string, value: string][]): Promise<string>;
}

export const VIEWPORT = { width: 1280, height: 720 };

/** The same binary that Legwork finds. It resolves no names, so nothing that a peer does can leave the machine. */
export function startChrome(pipe = false) {
  const executablePath = requireChrome();
  const flags = [
    `--window-size=${VIEWPORT.width},${VIEWPORT.height}`,
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  const args = [...flags, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return launch({
    executablePath,
    args,
    pipe,
    headless: /headless.shell/.test(executablePath) ? "shell" : true,
    defaultViewport: VIEWPORT,
  });
}

/** Turns a program that answers one line with one line into a function. */
export function lineByLine(write: (line: string) => unknown, input: AsyncIterable<Uint8Array>) {
  const chunks = input[Symbol.asyncIterator]();
  const decoder = new TextDecoder();
  return async (message: unknown) => {
    write(`${JSON.stringify(message)}\n`);
    let line = "";
    while (!line.endsWith("\n")) {
      const { value, done } = await chunks.next();
      if (done) throw new Error("The peer has exited.");
      line += decoder.decode(value, { stream: true });
    }
    return JSON.parse(line);
  };
}

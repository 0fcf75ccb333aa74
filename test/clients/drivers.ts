import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "../support/cli.ts";
import { programs } from "../support/programs.ts";

const python = join(ROOT, "clients/python/tests/driver.py");
const javascript = join(import.meta.dir, "driver.mjs");

/** The command of each client's driver, or undefined where its runtime is missing. */
export const driverCommands = (bundle: string) => ({
  // The tests of the command line and the console cover this client under Bun and in a browser.
  TypeScript: [Bun.which("node") ?? process.execPath, javascript, bundle],
  "Python, blocking": programs.python && [programs.python, python, "sync"],
  "Python, async": programs.python && [programs.python, python, "async"],
});

export interface Order {
  url?: string;
  apiKey?: string;
  retries?: number;
  /** Calls the method on this session, and not on the client. */
  session?: string;
  args?: unknown[];
  /** Python takes these two as keywords; TypeScript as two objects. */
  fields?: Record<string, unknown>;
  options?: Record<string, unknown>;
}

export function startDriver([program, ...args]: string[], defaults: Order) {
  const child = spawn(program!, args, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function attempt(method: string, order: Order = {}): Promise<{ value?: any; events?: any[]; error?: any }> {
    const whole = { method, retries: 4, args: [], fields: {}, options: {}, ...defaults, ...order };
    child.stdin.write(`${JSON.stringify(whole)}\n`);
    const { value, done } = await lines.next();
    if (done) throw new Error(`The driver died in ${method}.`);
    return JSON.parse(value);
  }
  async function call(method: string, order?: Order): Promise<any> {
    const { value, error } = await attempt(method, order);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return value;
  }
  /** Gives the driver's exit code, once it has closed its clients. */
  async function close() {
    child.stdin.end();
    return child.exitCode ?? (await once(child, "exit"))[0];
  }
  return { attempt, call, close };
}

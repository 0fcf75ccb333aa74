// openadapt-flow's own replay of its own demonstration, in a Python process that stays up between replays.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { requireChrome, SetupError } from "../support/setup-error.ts";
import { pythonPackages } from "../support/tools.ts";
import { VERSION } from "./server.ts";

export interface Replay {
  succeeded: boolean;
  modelCalls: number;
  ms: number;
}

export interface Replayer extends AsyncDisposable {
  name: string;
  replay(note: string): Promise<Replay>;
}

/** No reports to its makers and no download of a browser. It has no check for updates. */
const OFFLINE = { DO_NOT_TRACK: "1", OPENADAPT_TELEMETRY: "0", OPENADAPT_FLOW_NO_AUTO_INSTALL: "1" };

const lastLine = (text: string): string | undefined => text.trim().split("\n").at(-1);

export async function startOpenAdapt(url: string, speed: "standard" | "fast"): Promise<Replayer> {
  const bin = await pythonPackages("openadapt-flow", [`openadapt-flow[browser]==${VERSION}`]).catch((error: Error) => {
    throw new SetupError(`openadapt-flow cannot be installed here: ${lastLine(error.message)}`);
  });
  const scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-openadapt-"));
  const script = join(import.meta.dir, "openadapt_replay.py");
  const python = Bun.spawn([join(bin, "python"), script, url, requireChrome(), scratch.path, speed], {
    cwd: scratch.path,
    env: { PATH: process.env.PATH, HOME: scratch.path, ...OFFLINE },
    stdin: "pipe",
    stderr: "pipe",
  });
  const complaints = python.stderr.text();
  const lines = createInterface({ input: Readable.fromWeb(python.stdout) })[Symbol.asyncIterator]();

  async function answer(): Promise<Replay> {
    const { value, done } = await lines.next();
    if (!done) return JSON.parse(value);
    scratch.remove();
    throw new SetupError(`openadapt-flow cannot run here: ${lastLine(await complaints)}`);
  }

  await answer();
  return {
    name: `openadapt-flow, ${speed}`,
    async replay(note) {
      python.stdin.write(`${note}\n`);
      await python.stdin.flush();
      return answer();
    },
    async [Symbol.asyncDispose]() {
      await python.stdin.end();
      await python.exited;
      scratch.remove();
    },
  };
}

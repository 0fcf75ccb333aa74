// MockMed is the sample clinic of the Python package openadapt-flow (MIT). It is downloaded at the first use.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireProgram, SetupError } from "../support/setup-error.ts";
import { startProgram, toolsDir } from "../support/tools.ts";

const VERSION = "2.4.0";
const folder = join(toolsDir, `openadapt-flow-${VERSION}`);

/** The login of the pages under /chart/, which show what the server has stored. The clinic itself takes any. */
export const CHART_LOGIN = { user: "chart-reader", password: "synthetic-reader-password" };

export interface Encounter {
  patient_id: string;
  type: string;
  note: string;
}

export interface MockMed extends Disposable {
  /** The clinic takes `?fault=` and `?drift=`. It saves to the server only with a `fault`, which may be `ok`. */
  origin: string;
  encounters(): Promise<Encounter[]>;
  reset(): Promise<void>;
}

function download(): void {
  if (existsSync(join(folder, "openadapt_flow/mockmed"))) return;
  const options = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", `--target=${folder}`];
  const { success, stderr } = Bun.spawnSync([
    "python3",
    "-m",
    "pip",
    "install",
    ...options,
    `openadapt-flow==${VERSION}`,
  ]);
  if (!success) throw new SetupError(`pip could not get openadapt-flow: ${`${stderr}`.trim().split("\n").at(-1)}`);
}

export async function startMockMed(): Promise<MockMed> {
  requireProgram("python3", "apt-get install python3 python3-pip");
  download();
  const program = await startProgram((port) => ["python3", join(import.meta.dir, "serve.py"), folder, `${port}`]);
  const origin = program.url;
  return {
    origin,
    async encounters() {
      const { records } = await (await fetch(`${origin}/api/db`)).json();
      return records;
    },
    async reset() {
      await fetch(`${origin}/api/reset`, { method: "POST" });
    },
    [Symbol.dispose]: () => program[Symbol.dispose](),
  };
}

import { join } from "node:path";
import { ROOT } from "../../test/support/cli.ts";
import { programs } from "../../test/support/programs.ts";
import { SetupError } from "../support/setup-error.ts";
import { OLD_ROOT } from "./old-code.ts";
import { report } from "./report.ts";

/** Copies a file of the old client tests, with some imports turned to other files. */
async function copyWith(from: string, to: string, imports: Record<string, string>): Promise<void> {
  let text = await Bun.file(join(OLD_ROOT, "test/clients", from)).text();
  for (const [old, other] of Object.entries(imports)) {
    if (!text.includes(`"${old}"`)) throw new Error(`${from} does not import ${old}.`);
    text = text.replace(`"${old}"`, JSON.stringify(other));
  }
  await Bun.write(join(OLD_ROOT, "test/clients", to), text);
}

/** The scenarios, their drivers and the clients are the old ones. Only the server is today's. */
export async function checkClients(): Promise<void> {
  if (!programs.python) throw new SetupError("Python's packages are missing: node .ci/setup.mjs --tests");
  await copyWith("drivers.ts", "today-drivers.ts", {
    "../support/programs.ts": join(ROOT, "test/support/programs.ts"),
  });
  await copyWith("scenarios.test.ts", "today.test.ts", {
    "../support/server.ts": join(ROOT, "test/support/server.ts"),
    "./drivers.ts": "./today-drivers.ts",
  });
  const env = { ...process.env, NO_COLOR: "1", PYTHONPATH: join(OLD_ROOT, "clients/python/src") };
  const imported = Bun.spawnSync([programs.python, "-c", "import legwork; print(legwork.__file__)"], { env });
  if (!`${imported.stdout}`.startsWith(OLD_ROOT)) throw new Error(`Python has the wrong client: ${imported.stdout}`);

  const tests = [process.execPath, "test", "--timeout", "120000", "test/clients/today.test.ts"];
  const { success, stderr } = Bun.spawnSync(tests, { cwd: OLD_ROOT, env });
  const totals = `${stderr}`.match(/\d+ (pass|fail|skip)$/gm)?.join(", ");
  report(`the old TypeScript and Python clients' scenarios: ${totals}`, success ? [] : [`${stderr}`]);
}

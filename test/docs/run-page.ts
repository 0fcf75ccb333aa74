import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exec, MAIN, ROOT } from "../support/cli.ts";
import { programs } from "../support/programs.ts";
import { type Fence, fileNameOf, isProgram } from "./fences.ts";

const MARK = "@@sample";
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A user's project: Legwork and its libraries are installed, and `bun run legwork` works. */
function furnish(folder: string) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/legwork"));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "../node_modules"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ scripts: { legwork: `bun ${quoted(MAIN)}` } }));
}

function commandFor(fence: Fence, path: string): string {
  const name = fileNameOf(fence);
  if (name) return `mkdir -p ${quoted(dirname(name))}; cp ${path} ${quoted(name)}`;
  const command = { ts: `bun ${path}`, python: `${quoted(programs.python ?? "")} ${path}` }[fence.language];
  return fence.notes.includes("fails")
    ? `(${command ?? `source ${path}`}) || echo "Failed."`
    : (command ?? `source ${path}`);
}

/** Runs a page's samples in order in one shell, and returns what each printed. It stops at the first that exits non-zero. */
export async function runPage(fences: Fence[], scratch: string, env: Record<string, string> & { LEGWORK_URL: string }) {
  const cwd = join(scratch, "project");
  mkdirSync(cwd);
  furnish(cwd);
  const samples = fences.filter((fence) => isProgram(fence) || fileNameOf(fence));
  const script = samples.map((fence, index) => {
    const path = `./sample-${index}.${fence.language}`;
    writeFileSync(join(cwd, path), fence.code.replace(/http:\/\/(localhost|127\.0\.0\.1):3000/g, env.LEGWORK_URL));
    return `echo ${MARK}; ${commandFor(fence, path)}`;
  });
  const { stdout, code } = await exec(["bash", "-euo", "pipefail", "-c", ["exec 2>&1", ...script].join("\n")], {
    cwd,
    env,
  });
  const outputs = stdout.split(`${MARK}\n`).slice(1);
  return { code, ran: outputs.map((output, index) => ({ fence: samples[index]!, output })) };
}

// Runs one command, as `supervise` expects. Its arguments are the environment as JSON, and the script.
import { Bash, InMemoryFs } from "just-bash";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "./limits.ts";
import { HOME, keyOf, pack, type Tree, type TreeEntry, unpack } from "./tree.ts";

const [env = "{}", script = ""] = Bun.argv.slice(2);
const fs = new InMemoryFs({}, { maxTotalBytes: LIMITS.diskBytes });

async function place(path: string, entry: TreeEntry): Promise<void> {
  if (entry.type === "directory") await fs.mkdir(path, { recursive: true });
  else if (entry.type === "symlink") await fs.symlink(entry.target, path);
  else fs.writeFileSync(path, await entry.content.bytes(), undefined, entry);
}

async function entryAt(path: string): Promise<TreeEntry> {
  const { isDirectory, isSymbolicLink, mode, mtime } = await fs.lstat(path);
  if (isSymbolicLink) return { type: "symlink", target: await fs.readlink(path) };
  if (isDirectory) return { type: "directory" };
  return { type: "file", content: new Blob([new Uint8Array(await fs.readFileBuffer(path))]), mode, mtime };
}

await place(HOME, { type: "directory" });
await place("/tmp", { type: "directory" });
for (const [key, entry] of await unpack(new Blob([await Bun.stdin.bytes()]))) await place(`${HOME}/${key}`, entry);

const bash = new Bash({
  fs,
  cwd: HOME,
  env: JSON.parse(env),
  executionLimits: { maxLiveBytes: LIMITS.memoryBytes / 2 },
});
const { stdout, stderr, exitCode } = await bash
  .exec(script, { rawScript: true })
  .catch((error: unknown) => ({ stdout: "", stderr: `bash: ${messageOf(error)}\n`, exitCode: 1 }));

const tree: Tree = new Map();
for (const path of fs.getAllPaths()) {
  const key = keyOf(path);
  if (key) tree.set(key, await entryAt(path));
}
await Bun.write(Bun.stderr, stdout + stderr);
await Bun.write(Bun.stdout, await pack(tree));
process.exit(exitCode);

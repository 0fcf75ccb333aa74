import { LegworkError } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import type { FileInfo } from "../contract/actions.ts";
import { LIMITS } from "./limits.ts";
import { pack, sizeOf, type Tree, type TreeEntry, unpack } from "./tree.ts";

/** A session's files are a flat list. This one holds the rest of the workspace: folders, links and odd names. */
const REST = ".workspace.tar";

/** The files of a session. */
export interface WorkspaceFiles {
  names(): Promise<string[]>;
  pathOf(name: string): Promise<string | undefined>;
  /** Whether a file can have this name. */
  accepts(name: string): boolean;
  /** Stores the bytes in place of any file of that name. */
  put(name: string, content: Blob): Promise<FileInfo>;
  remove(name: string): Promise<void>;
}

export interface Workspace {
  tree: Tree;
  /** Files that there was no room for. */
  leftOut: string[];
  /** Stores what differs from `tree`, and gives the plain files among that. */
  save(changed: Tree): Promise<FileInfo[]>;
}

async function isSame(before: Blob | undefined, after: Blob): Promise<boolean> {
  if (before === after) return true;
  return before?.size === after.size && Buffer.compare(await before.bytes(), await after.bytes()) === 0;
}

/** A tree as the session's files that store it. */
async function flatten(tree: Tree, storage: WorkspaceFiles): Promise<Map<string, Blob>> {
  const files = new Map<string, Blob>();
  const rest: Tree = new Map();
  for (const [key, entry] of tree) {
    if (entry.type === "file" && key !== REST && storage.accepts(key)) files.set(key, entry.content);
    else rest.set(key, entry);
  }
  return rest.size > 0 ? files.set(REST, new Blob([await pack(rest)])) : files;
}

function checkSize(tree: Tree): void {
  if (tree.size <= LIMITS.entries && sizeOf(tree) <= LIMITS.diskBytes) return;
  const limit = `${LIMITS.entries} files and ${LIMITS.diskBytes / MB} MB`;
  throw new LegworkError("limit_exceeded", `The workspace holds at most ${limit}, so nothing was changed.`);
}

/** Builds the workspace's tree from a session's files. */
export async function loadWorkspace(storage: WorkspaceFiles): Promise<Workspace> {
  const stored = new Map<string, Bun.BunFile>();
  for (const name of await storage.names()) {
    const path = await storage.pathOf(name);
    if (path) stored.set(name, Bun.file(path));
  }
  const rest = stored.get(REST);
  const tree: Tree = rest ? await unpack(rest) : new Map();
  const leftOut: string[] = [];
  let room = LIMITS.diskBytes - sizeOf(tree);
  for (const [name, content] of [...stored].sort(([, a], [, b]) => a.size - b.size)) {
    if (name === REST) continue;
    room -= content.size;
    // A session's files have no modes, and a script must stay runnable.
    const entry: TreeEntry = { type: "file", content, mode: 0o755, mtime: new Date(content.lastModified) };
    if (room >= 0 && tree.get(name)?.type !== "directory") tree.set(name, entry);
    else leftOut.push(name);
  }

  async function save(changed: Tree): Promise<FileInfo[]> {
    checkSize(changed);
    const files = await flatten(changed, storage);
    const saved: FileInfo[] = [];
    for (const [name, content] of files) {
      if (!(await isSame(stored.get(name), content))) saved.push(await storage.put(name, content));
    }
    for (const name of stored.keys()) if (!files.has(name) && !leftOut.includes(name)) await storage.remove(name);
    return saved.filter(({ name }) => name !== REST);
  }
  return { tree, leftOut, save };
}

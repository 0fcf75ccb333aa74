import { posix } from "node:path";
import { type ParsedTarEntryWithData, packTar, unpackTar } from "modern-tar";
import { LegworkError } from "../base/errors.ts";

/** Where commands find the workspace. */
export const HOME = "/workspace";
const MAX_PATH_BYTES = 1000;
const MAX_NAME_BYTES = 255;

export type TreeEntry =
  | { type: "file"; content: Blob; mode: number; mtime: Date }
  | { type: "directory" }
  | { type: "symlink"; target: string };

/**
 * A workspace, by relative path. It is only ever data: it enters and leaves a sandbox as an archive and is never
 * unpacked on the server's disk, so no path or link in it can lead anywhere.
 */
export type Tree = Map<string, TreeEntry>;

/** The key of a path in a tree; undefined if it is not below the workspace. */
export function keyOf(path: string): string | undefined {
  const key = posix.relative(HOME, posix.resolve(HOME, path.replace(/^~\//, "")));
  const names = key.split("/");
  const fits =
    Buffer.byteLength(key) <= MAX_PATH_BYTES && names.every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES);
  return key && names[0] !== ".." && !key.includes("\0") && fits ? key : undefined;
}

/** The folders above a key, outermost first. */
export function parentsOf(key: string): string[] {
  const names = key.split("/");
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join("/"));
}

export function sizeOf(tree: Tree): number {
  return tree.values().reduce((sum, entry) => sum + (entry.type === "file" ? entry.content.size : 0), 0);
}

/** The same tree always gives the same bytes. */
export function pack(tree: Tree): Promise<Uint8Array<ArrayBuffer>> {
  const sorted = [...tree].sort(([a], [b]) => (a < b ? -1 : 1));
  const bare = { size: 0, mode: 0o755, mtime: new Date("2000-01-01") };
  return packTar(
    sorted.map(([name, entry]) => {
      if (entry.type === "directory") return { header: { ...bare, name: `${name}/`, type: entry.type } };
      if (entry.type === "symlink") return { header: { ...bare, name, type: entry.type, linkname: entry.target } };
      const { content, mode, mtime } = entry;
      return { header: { name, size: content.size, mode, mtime }, body: content };
    }),
  );
}

function entryOf({ header, data }: ParsedTarEntryWithData): TreeEntry | undefined {
  const { type, linkname = "", mode = 0, mtime = new Date() } = header;
  if (type === "directory") return { type };
  if (type === "symlink") return { type, target: linkname };
  if (type !== "file") return undefined;
  return { type, content: new Blob(data ? [data] : []), mode: mode & 0o100 ? 0o755 : 0o644, mtime };
}

/** Reads an archive that anyone may have made. Pipes, devices and whatever lies outside its folders are left out. */
export async function unpack(archive: Blob): Promise<Tree> {
  const parsed = await unpackTar(await archive.bytes(), { strict: true }).catch(() => {
    throw new LegworkError("command_failed", "The workspace's archive is damaged.");
  });
  const tree: Tree = new Map();
  for (const each of parsed) {
    const [key, entry] = [keyOf(`./${each.header.name}`), entryOf(each)];
    if (key && entry && parentsOf(key).every((parent) => tree.get(parent)?.type === "directory")) tree.set(key, entry);
  }
  return tree;
}

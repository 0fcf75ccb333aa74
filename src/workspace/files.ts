import { LegworkError } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import { HOME, keyOf, parentsOf, type Tree, type TreeEntry } from "./tree.ts";

const MAX_TEXT_BYTES = 8 * MB;

function locate(tree: Tree, path: string): { key: string; file?: Extract<TreeEntry, { type: "file" }> } {
  const key = keyOf(path);
  if (!key) throw new LegworkError("forbidden", `${JSON.stringify(path)} is not a path inside ${HOME}.`);
  const link = [...parentsOf(key), key].find((each) => tree.get(each)?.type === "symlink");
  if (link) throw new LegworkError("forbidden", `${link} is a symbolic link, and the file tool follows none.`);
  const obstacle = parentsOf(key).find((parent) => tree.get(parent)?.type === "file");
  if (obstacle) throw new LegworkError("invalid_request", `${obstacle} is a file, not a folder.`);
  const entry = tree.get(key);
  if (entry && entry.type !== "file") throw new LegworkError("invalid_request", `${key} is a folder, not a file.`);
  return { key, file: entry };
}

export async function readText(tree: Tree, path: string): Promise<string> {
  const { key, file } = locate(tree, path);
  if (!file) throw new LegworkError("file_not_found", `There is no file ${key}.`);
  if (file.content.size > MAX_TEXT_BYTES)
    throw new LegworkError("limit_exceeded", `${key} is over ${MAX_TEXT_BYTES / MB} MB. Use the terminal.`);
  const bytes = await file.content.bytes();
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new LegworkError("value_rejected", `${key} is not UTF-8 text. Use the terminal.`);
  }
}

/** A copy of the tree with that file in it, and the folders above it. */
export function withText(tree: Tree, path: string, text: string): Tree {
  const { key, file } = locate(tree, path);
  const changed = new Map(tree);
  for (const parent of parentsOf(key)) changed.set(parent, { type: "directory" });
  return changed.set(key, { type: "file", content: new Blob([text]), mode: file?.mode ?? 0o644, mtime: new Date() });
}

/** Replaces the one place where `find` stands. Two places that overlap are two. */
export function patched(text: string, find: string, replace: string): string {
  const at = find ? text.indexOf(find) : -1;
  if (at < 0)
    throw new LegworkError("target_not_found", "The text to find is not in the file, so nothing was changed.");
  if (text.includes(find, at + 1)) {
    const advice = "Include more of the lines around it.";
    throw new LegworkError(
      "target_ambiguous",
      `The text to find matches more than once, so nothing was changed. ${advice}`,
    );
  }
  return text.slice(0, at) + replace + text.slice(at + find.length);
}

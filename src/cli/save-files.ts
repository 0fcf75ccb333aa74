import { mkdir, writeFile } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import type { FileInfo, Legwork } from "../client/index.ts";

/** Writes to `path`, or to "name (2).ext" and so on if that is taken, and returns where. */
export async function writeNew(path: string, content: Blob): Promise<string> {
  const { dir, name, ext } = parse(path);
  const bytes = await content.bytes();
  await mkdir(dir || ".", { recursive: true });
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? path : join(dir, `${name} (${copy})${ext}`);
    try {
      await writeFile(candidate, bytes, { flag: "wx" });
      return candidate;
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "EEXIST")) throw error;
    }
  }
}

export async function saveFiles(legwork: Legwork, files: FileInfo[], folder: string): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    paths.push(await writeNew(join(folder, basename(file.name)), await legwork.files.download(file)));
  }
  return paths;
}

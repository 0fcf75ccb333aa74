import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { packTar } from "modern-tar";
import { patched, readText, withText } from "../../src/workspace/files.ts";
import { keyOf, pack, type Tree, unpack } from "../../src/workspace/tree.ts";

const SEEDED = { seed: 8, numRuns: 300 };
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });

test("a key is always a plain path below the workspace", () => {
  fc.assert(
    fc.property(textOf("..", ".", "/", "a", "é", "/workspace", "\0", "~"), (path) => {
      const names = keyOf(path)?.split("/") ?? [];
      expect(names.filter((name) => ["", ".", ".."].includes(name) || name.includes("\0"))).toEqual([]);
    }),
    SEEDED,
  );
  expect(["a/../b", "/workspace/b", "~/b", "/workspace2/b", "../b", "."].map(keyOf)).toEqual([
    "b",
    "b",
    "b",
    undefined,
    undefined,
    undefined,
  ]);
});

test("a patch applies only where its text stands exactly once, and takes the new text as it is", () => {
  fc.assert(
    fc.property(textOf("a", "b", "\n"), fc.constantFrom("a", "aa", "ab", "b\n"), (text, find) => {
      const places = [...text].filter((_, at) => text.startsWith(find, at)).length;
      const patch = () => patched(text, find, "$&$1");
      if (places === 1) expect(patch()).toBe(text.split(find).join("$&$1"));
      else expect(patch).toThrow(places === 0 ? "not in the file" : "more than once");
    }),
    SEEDED,
  );
});

test("any text survives writing, packing and reading, under a long name too", async () => {
  const path = `${"目".repeat(60)}/${"录".repeat(60)}.txt`;
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "grapheme" }), async (text) => {
      const tree = await unpack(new Blob([await pack(withText(new Map(), path, `\ufeff${text}`))]));
      expect(await readText(tree, path)).toBe(`\ufeff${text}`);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test("bytes that are not UTF-8 are refused rather than mangled", async () => {
  const tree: Tree = new Map([
    ["a", { type: "file", content: new Blob([new Uint8Array([0xe9])]), mode: 0, mtime: new Date() }],
  ]);
  await expect(readText(tree, "a")).rejects.toThrow("not UTF-8");
});

test("an archive's entries that climb out or go through a link are dropped", async () => {
  const archive = await packTar([
    { header: { name: "../out", size: 1 }, body: "x" },
    { header: { name: "link", size: 0, type: "symlink", linkname: ".." } },
    { header: { name: "link/through", size: 1 }, body: "x" },
  ]);
  expect([...(await unpack(new Blob([archive]))).keys()]).toEqual(["link"]);
  await expect(unpack(new Blob([archive.slice(0, 700)]))).rejects.toThrow("damaged");
});

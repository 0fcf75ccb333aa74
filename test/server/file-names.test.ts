import { expect, test } from "bun:test";
import { posix, win32 } from "node:path";
import * as fc from "fast-check";
import { numberedName, safeFileName } from "../../src/runs/files/file-names.ts";

const awkward = fc.constantFrom("/", "\\", "..", ".", " ", "\0", "con", ":", "\u202e", "é".repeat(90), ".pdf");
const names = fc.array(fc.oneof(awkward, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));

test("any name becomes one path segment that a file system takes", () => {
  const property = fc.property(names, (wanted) => {
    const name = safeFileName(wanted);
    expect(posix.dirname(posix.join("/box", name))).toBe("/box");
    expect(win32.dirname(win32.join("C:\\box", name))).toBe("C:\\box");
    expect(Buffer.byteLength(numberedName(name, 99_999))).toBeLessThan(255);
    expect(name).not.toMatch(/\p{Cc}/u);
    expect(safeFileName(name)).toBe(name);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("ordinary names are kept", () => {
  for (const name of ["Résumé (final).pdf", "发票 2026.csv", ".env", "a.tar.gz"]) expect(safeFileName(name)).toBe(name);
  expect(numberedName("report.pdf", 2)).toBe("report (2).pdf");
});

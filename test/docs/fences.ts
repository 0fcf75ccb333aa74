import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

export interface Fence {
  /** The page and line, such as docs/cli.md:12. */
  place: string;
  language: string;
  /** The words after the language. */
  notes: string[];
  code: string;
}

export const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export function fencesOf(page: string): Fence[] {
  const text = readFileSync(join(ROOT, page), "utf8");
  return [...text.matchAll(/^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm)].map((match) => {
    const [language = "", ...notes] = match[3]!.trim().split(/\s+/);
    const place = `${page}:${text.slice(0, match.index).split("\n").length}`;
    return { place, language, notes, code: match[4]!.replace(new RegExp(`^${match[1]}`, "gm"), "") };
  });
}

/** The name under which a sample is saved for later samples to read. */
export const fileNameOf = ({ notes }: Fence) => (notes.length === 1 && notes[0]!.includes(".") ? notes[0] : undefined);

export const isProgram = (fence: Fence) =>
  ["sh", "ts", "python"].includes(fence.language) && fence.notes.every((note) => note === "fails");

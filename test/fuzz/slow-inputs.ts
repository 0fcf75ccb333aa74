import type { Shape } from "./targets.ts";

/** Inputs that once took time with the square of their length, or worse. */
export const ONCE_SLOW: [target: string, shape: Shape, size: number][] = [
  ["grammar", ["click ", "“", "", ""], 1_000_000],
  ["grammar", ["click ", "「", "", ""], 1_000_000],
  ["grammar", ["a", "\n", "", "a"], 500_000],
  ["grammar", ["go to http://", ".", "", "a"], 500_000],
  ["grammar", ["wait ", "1", "", " a a"], 500_000],
  ["item files", ["Total", "\r", "", ""], 1_000_000],
  ["recipe patterns", ["a ", "{{*}}", "a ", "A0"], 200_000],
  ["recipe patterns", ["", "a {{*}} ", "", "字"], 200_000],
  ["bridge", ["", "*", "", ""], 500_000],
  ["bridge", ["```\n", " ", "", "a"], 500_000],
  ["bridge", ["", "`", "", "a"], 500_000],
  ["bridge", ["patch: a\n<<<<<<< SEARCH\n", "\n=======\n", "", ""], 1_000_000],
];

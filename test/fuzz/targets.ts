import * as fc from "fast-check";
import { actionsOf, Malformed } from "../../src/agent/bridge/calls.ts";
import { defuse, parseBlocks, withoutMarkers } from "../../src/agent/bridge/protocol.ts";
import { parseInstructions } from "../../src/agent/instructions/parse.ts";
import { readHints } from "../../src/agent/task-hints.ts";
import { LegworkError } from "../../src/base/errors.ts";
import { Redactor } from "../../src/base/redactor.ts";
import { readText } from "../../src/jobs/items/text.ts";
import { layoutOf } from "../../src/recipes/anchors.ts";
import { partsOf } from "../../src/recipes/items.ts";
import { findAll, matchWhole } from "../../src/recipes/patterns.ts";
import { flatten, plain } from "../../src/text/normalize.ts";
import { numbersIn } from "../../src/text/numbers.ts";

/** Slow inputs repeat something, so each is a start, one or two pieces that are repeated, and an end. */
export type Shape = [start: string, first: string, second: string, end: string];

interface Target {
  /** The pieces that its inputs are made of, separated by `¦`. */
  tokens: string;
  /** The length of a long input, in characters. */
  size: number;
  parse(text: string, shape: Shape): unknown;
}

const BLANKS = " ¦\n¦\t¦\r¦\u00a0¦a¦1¦.¦,";
const vars = new Map([
  ["name", "a"],
  ["total", "1"],
  ["@", "a\nb"],
]);

export const TARGETS: Record<string, Target> = {
  grammar: {
    tokens: `${BLANKS}¦click ¦fill ¦type ¦select ¦wait for ¦go to ¦press ¦upload ¦ with ¦ into ¦ in ¦ from ¦ and ¦ then ¦ the ¦"¦'¦“¦”¦「¦{{¦}}¦{{a}}¦点击¦在¦中¦输入¦，¦;¦:¦-¦(¦http://¦/¦@¦A ¦1. ¦do not ¦+`,
    size: 50_000,
    parse: (text) => [parseInstructions(text), readHints(text)],
  },
  "item files": {
    tokens: `${BLANKS}¦;¦|¦"¦""¦{¦}¦[¦]¦:¦{"a":1}¦"a":¦name¦name,b\n¦="¦\`\`\`¦//¦sep=¦\ufeff¦é¦\\¦Total¦<¦-¦$`,
    size: 300_000,
    parse: (text) => readText(new TextEncoder().encode(text), new Set(["name"])),
  },
  "recipe patterns": {
    tokens: `${BLANKS}¦{{*}}¦{{#}}¦{{=}}¦{{+}}¦{{@}}¦{{#total}}¦{{name}}¦{{1}}¦{{¦-¦A¦0¦字¦|¦# ¦'`,
    size: 200_000,
    parse(text, [start, first, , end]) {
      for (const pattern of [start + first + end, (start + first).repeat(300).slice(0, 1900) + end]) {
        matchWhole(pattern, text, vars);
        findAll(pattern, flatten(text), vars);
        partsOf(text.slice(0, 5000), pattern.slice(0, 200));
      }
    },
  },
  "pages' text": {
    tokens: `${BLANKS}¦|¦# ¦\\¦*¦'¦-¦字¦%¦%25¦&¦&amp;¦+¦http://¦:¦@¦{{¦}}¦YW`,
    size: 200_000,
    parse(text) {
      const redactor = new Redactor();
      for (const secret of ["a", `${"a".repeat(500)}b`, "% %&+1"]) redactor.add("key", secret);
      return [plain(text), numbersIn(text), layoutOf({ text, fields: [] }), redactor.text(text)];
    },
  },
  bridge: {
    tokens: `${BLANKS}¦[[AGENT_START]]¦[[AGENT_END]]¦[[TOOL_START:FILE]]¦[[TOOL_END]]¦[[¦MSGID¦MSGID:¦*¦\`¦\`\`\`¦~~~¦patch: a\n¦write: a\n¦[[FIND]]¦[[REPLACE]]¦<<<<<<< SEARCH\n¦\n=======\n¦{¦}¦[¦"¦AGENT`,
    size: 200_000,
    parse(text) {
      parseBlocks(defuse(withoutMarkers(text)));
      parseBlocks(text);
      actionsOf({ tool: text.includes("patch") || text.includes("write") ? "FILE" : "BROWSER", body: text });
    },
  },
};

export function shapesFor({ tokens }: Target): fc.Arbitrary<Shape> {
  const piece = (minLength: number) =>
    fc.array(fc.constantFrom(...tokens.split("¦")), { minLength, maxLength: 3 }).map((parts) => parts.join(""));
  return fc.tuple(
    piece(0),
    fc.oneof(piece(1), fc.constantFrom(...tokens.split("¦"))),
    fc.oneof(piece(1), fc.constant("")),
    piece(0),
  );
}

/** Gives a parser the input of that shape and size. Throws what is no refusal. */
export async function feed(target: Target, shape: Shape, size: number): Promise<void> {
  const [start, first, second, end] = shape;
  const repeated = (piece: string) => piece.repeat(size / (second ? 2 : 1) / (piece.length || 1));
  const text = start + repeated(first) + repeated(second) + end;
  try {
    await target.parse(text, shape);
  } catch (error) {
    if (!(error instanceof LegworkError || error instanceof Malformed)) throw error;
  }
}

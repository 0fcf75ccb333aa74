import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseInstructions } from "../../src/agent/instructions/parse.ts";
import { actionSchema } from "../../src/contract/actions.ts";

const OPTIONS = { seed: 7, numRuns: 150 };
const WORDS = 'click fill with type into select in and then , . all unless the "A" B {{c}} 点击 在 中 输入 \n 1.'.split(
  " ",
);

const text = fc
  .oneof(
    fc.string({ unit: "grapheme" }),
    fc.array(fc.constantFrom(...WORDS)).map((words) => words.join(" ")),
  )
  .filter((content) => content.trim() !== "" && !/[“”]/.test(content));

const step = fc
  .tuple(text, text)
  .chain(([name, value]) =>
    fc.constantFrom(
      [`click “${name}”`, { type: "click", target: { name } }],
      [`Fill “${name}” with “${value}”`, { type: "fill", target: { name }, value }],
      [`type “${value}” into “${name}”`, { type: "fill", target: { name }, value }],
      [`choose “${value}” from “${name}”`, { type: "select", target: { name }, option: value }],
      [`wait for “${value}”`, { type: "wait", text: value }],
      [`在“${name}”中输入“${value}”`, { type: "fill", target: { name }, value }],
      [`取消勾选“${name}”`, { type: "check", target: { name }, checked: false }],
    ),
  );
const steps = fc.array(step, { minLength: 1, maxLength: 5 });
const joint = fc.constantFrom(", ", ", then ", " and ", ". ", "; ", "\n", "\n- ", "，然后", "。");

test("steps come back in order, and quoted text is never read as a step", () => {
  const roundTrip = fc.property(steps, joint, (list, between) => {
    expect(parseInstructions(list.map(([words]) => words).join(between))).toEqual(list.map(([, action]) => action));
  });
  fc.assert(roundTrip, OPTIONS);
});

test("one condition or goal anywhere makes the whole task none", () => {
  const spoiler = fc.constantFrom(
    "unless it is late",
    "if you can",
    "do not",
    "all",
    "the cheapest",
    "book a room",
    "如果可以",
  );
  const wholeOrNothing = fc.property(
    steps,
    joint,
    spoiler,
    fc.nat(),
    fc.boolean(),
    (list, between, words, at, attached) => {
      const parts = list.map(([part]) => part);
      if (attached) parts[at % parts.length] += ` ${words}`;
      else parts.splice(at % (parts.length + 1), 0, words);
      expect(parseInstructions(parts.join(between))).toBeUndefined();
    },
  );
  fc.assert(wholeOrNothing, OPTIONS);
});

test("any text gives valid actions or nothing, and an unquoted target is exact", () => {
  const soup = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => `click ${words.join(" ")}`);
  const safe = fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), (task) => {
    for (const action of parseInstructions(task) ?? []) {
      expect(actionSchema.safeParse(action).success).toBe(true);
      if (action.target && action.target.name !== "A") expect(action.target.exact).toBe(true);
    }
  });
  fc.assert(safe, { ...OPTIONS, numRuns: 1000 });
});

test("a long list parses, and a flood of words ends", () => {
  expect(parseInstructions("type Ana into First name and click Save, ".repeat(200))).toHaveLength(400);
  for (const flood of ["click A ", ", ", "“", "点击", "{{", "and then "]) {
    expect(parseInstructions(`${flood.repeat(2000)}?`)).toBeUndefined();
  }
});

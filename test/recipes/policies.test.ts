import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { matchesDomain } from "../../src/base/domains.ts";
import { commonDomains } from "../../src/recipes/bounds.ts";
import { keyOf } from "../../src/recipes/key.ts";
import { generalize } from "../../src/recipes/learn/generalize.ts";
import { findAll, matchWhole } from "../../src/recipes/patterns.ts";
import { subjectOf } from "../../src/recipes/receipts/subject.ts";
import { createSigner, isIntact } from "../../src/recipes/signing.ts";
import { readWording } from "../../src/recipes/wording.ts";
import { numberIn } from "../../src/text/numbers.ts";

const seeded = { seed: 5, numRuns: 300 };
const none = new Map<string, string>();

test("a sentence fits its own pattern, and so does one with other numbers and vars", () => {
  const word = fc.constantFrom("Order", "for", "was", "placed", "on", "total:", "订单", "(paid)");
  const parts = fc.array(fc.oneof(word, fc.constant("#"), fc.constant("@")), { minLength: 1, maxLength: 8 });
  const code = fc.stringMatching(/^([A-Z]{1,3}-)?[1-9]\d{0,5}$/);
  const name = fc.constantFrom("Ana Silva", "Zoë", "O'Neil", "a.b@example.com");
  fc.assert(
    fc.property(parts, code, code, name, name, (sentence, firstCode, nextCode, firstName, nextName) => {
      const say = (number: string, who: string) =>
        sentence.map((part) => ({ "#": number, "@": who })[part] ?? part).join(" ");
      const pattern = generalize(say(firstCode, firstName), new Map([["who", firstName]]));
      expect(matchWhole(pattern, say(nextCode, nextName), new Map([["who", nextName]]))).toBeDefined();
    }),
    seeded,
  );
});

test("a var's value is only ever text in a pattern", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z{}*#=.$\\[(]{1,12}$/), (value) => {
      const vars = new Map([["v", value]]);
      expect(matchWhole("Hi {{v}}!", `Hi ${value}!`, vars)).toBeDefined();
      expect(matchWhole("Hi {{v}}!", "Hi 0!", vars)).toBeUndefined();
    }),
    seeded,
  );
});

test("a pattern never splits a word or a number", () => {
  expect(findAll("saved", "unsaved changes", none)).toEqual([]);
  expect(findAll("Total 12", "Total 12.50\nTotal 123", none)).toEqual([]);
  expect(findAll("Order {{#}}", "Order form\nOrder A-17.", none)).toEqual(["Order A-17"]);
});

test("a number is read back as it was written, and one with two readings is refused", () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), (cents) => {
      expect(numberIn((cents / 100).toLocaleString("en"), ".")).toBe(cents / 100);
      expect(numberIn((cents / 100).toLocaleString("de"), ",")).toBe(cents / 100);
    }),
    seeded,
  );
  expect(numberIn("1,234")).toBeUndefined();
});

test("two lists of domains have in common just the hosts that both allow", () => {
  const host = fc.constantFrom("a.test", "x.a.test", "any.a.test", "y.x.a.test", "b.test");
  const list = fc.array(
    fc.oneof(
      host,
      host.map((each) => `*.${each}`),
    ),
    { maxLength: 3 },
  );
  fc.assert(
    fc.property(list, list, host, (first, second, asked) => {
      expect(matchesDomain(asked, commonDomains(first, second))).toBe(
        matchesDomain(asked, first) && matchesDomain(asked, second),
      );
    }),
    seeded,
  );
});

const recipe = {
  task: "Read",
  vars: ["a", "b"],
  domains: ["a.test"],
  secrets: {},
  assumes: {},
  steps: [],
  evidence: [],
  result: { from: "nothing" as const },
};

test("a signature survives another order of keys, and no change of one character", () => {
  const signed = createSigner(Buffer.alloc(32, 7).toString("base64url")).sign(recipe);
  expect(isIntact({ ...signed, recipe: Object.fromEntries(Object.entries(recipe).toReversed()) as any })).toBe(true);
  fc.assert(
    fc.property(
      fc.constantFrom("signer", "signature"),
      fc.nat(),
      fc.constantFrom(..."AQgw-_0="),
      (field, place, character) => {
        const at = place % signed[field].length;
        fc.pre(signed[field][at] !== character);
        expect(
          isIntact({ ...signed, [field]: signed[field].slice(0, at) + character + signed[field].slice(at + 1) }),
        ).toBe(false);
      },
    ),
    seeded,
  );
});

test("the key depends on the task, address and schema, in any order", () => {
  const key = keyOf({ ...recipe, schema: { type: "object", required: [] } });
  expect(
    keyOf({ ...recipe, task: ` ${recipe.task.toUpperCase()}.`, vars: ["b"], schema: { required: [], type: "object" } }),
  ).toBe(key);
  const others = [{}, { task: "Write" }, { url: "http://a.test/" }, { schema: { type: "string" } }].map((change) =>
    keyOf({ ...recipe, ...change }),
  );
  expect(new Set([key, ...others]).size).toBe(5);
});

test.each([
  ["Fill in the first name, last name and all the other details, then click Next", []],
  ["Tick the newsletter if {{news}} is yes, and leave the phone blank if it is empty", []],
  ["Enter the last visit {{date}}, and the note if given", []],
  ['Click "Delete all"', []],
  ["Book the earliest slot", ["compares"]],
  ["Download every invoice of last month", ["compares", "quantifies", "branches"]],
  ["Tick Guardian if {{age}} is under 18", ["branches"]],
  ["下载所有发票", ["quantifies"]],
])("%s", (task, expected: string[]) => {
  const wording = readWording(task, ["Next", "Last visit"]);
  expect(["compares", "quantifies", "branches"].filter((sign) => wording[sign])).toEqual(expected);
});

test("a sentence that happens to hold a var tells the record only where nothing shorter does", () => {
  const vars = new Map([["page", "first"]]);
  const prose = `${"Please read this well. ".repeat(5)}Make your first steps elsewhere.`;
  expect(subjectOf(`first\n${prose}`, vars, () => "")).toEqual(["{{page}}"]);
  expect(subjectOf(prose, vars, () => "")).toHaveLength(1);
});

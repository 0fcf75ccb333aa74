import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { matchesDomain } from "../../src/base/domains.ts";
import { Redactor } from "../../src/base/redactor.ts";
import { forPicker, holdsValue } from "../../src/browser/actions/values.ts";
import { parseChord } from "../../src/browser/input/keys.ts";
import { estimateTokens } from "../../src/contract/tokens.ts";
import { GRADE, grade, roughPattern } from "../../src/page/find/match.ts";
import { fit } from "../../src/page/view/budget.ts";

const holds = (property: fc.IProperty<any>) => fc.assert(property, { seed: 3, numRuns: 300 });
const digits = fc.stringMatching(/^[1-9]\d{3,11}$/);

test.each([
  ["(202) 555-0143", "2025550143", true],
  ["(202) 555-0143", "202-555-0143", true],
  ["4242 4242 4242 4242", "4242424242424242", true],
  ["$1,250.00", "1250", true],
  ["12,50", "12.5", true],
  ["LS1 4AB", "ls14ab", true],
  ["12.50", "1250", false],
  ["125", "12.5", false],
  ["5", "-5", false],
  ["7", "007", false],
  ["OBrien", "O'Brien", false],
  ["a b", "a\nb", false],
  ["one\n\ntwo", "one\ntwo", true],
  ["one\nt\nwo", "one\ntwo", false],
  ["+1 (415) 555-0123", "4155550123", true],
  ["+1 (415) 555-012", "4155550123", false],
])("a field that shows %j holds %j: %p", (shown, wanted, expected) => {
  expect(holdsValue(shown, wanted)).toBe(expected);
});

test("a cut value is never held, and one that is only spaced out always is", () => {
  holds(fc.property(digits, fc.nat(), (value, at) => !holdsValue(value.slice(0, at % value.length), value)));
  holds(fc.property(digits, (value) => holdsValue(value.replace(/\d\d/g, "$&-"), value)));
});

test("a date is converted only if it has one reading", () => {
  const day = fc.date({ min: new Date("1900-01-01"), max: new Date("2100-01-01"), noInvalidDate: true });
  holds(
    fc.property(day, (date) => {
      const iso = date.toISOString().slice(0, 10);
      const [year, month, dayOfMonth] = iso.split("-");
      for (const locale of ["en-GB", "en-US"])
        expect(forPicker("date", date.toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" }))).toBe(iso);
      const numeric = () => forPicker("date", `${dayOfMonth}/${month}/${year}`);
      if (Number(dayOfMonth) > 12 || dayOfMonth === month) expect(numeric()).toBe(iso);
      else expect(numeric).toThrow("day first or month first");
    }),
  );
});

test("names match whatever their case and spacing, but never within a word or a number", () => {
  holds(
    fc.property(
      fc.stringMatching(/^[a-z]{1,8}( [a-z]{1,8}){0,3}$/),
      (name) => grade(` ${name.toUpperCase().replaceAll(" ", "\n ")}: *`, name) === GRADE.exact,
    ),
  );
  holds(
    fc.property(digits, fc.nat(9), (number, more) => grade(`Order ${number}${more}`, `Order ${number}`) === GRADE.none),
  );
  holds(fc.property(fc.string({ minLength: 1 }), (name) => roughPattern(name).test(name)));
  expect(grade("Unsubscribe", "Subscribe")).toBe(GRADE.none);
  expect(grade("O+", "O-")).toBe(GRADE.none);
  expect(grade("请提交订单", "提交")).toBe(GRADE.words);
});

test("a snapshot fits any budget, and accounts for every control", () => {
  const line = fc.record({
    text: fc.lorem({ maxCount: 40 }),
    distance: fc.nat(3000),
    controls: fc.constant(1),
    headings: fc.constant<string[]>([]),
  });
  holds(
    fc.property(
      fc.array(line, { maxLength: 200, size: "max" }),
      fc.integer({ min: 50, max: 2000 }),
      (lines, tokens) => {
        const text = fit(lines, tokens);
        expect(estimateTokens(text)).toBeLessThanOrEqual(tokens);
        const counted = text
          .split("\n")
          .filter(Boolean)
          .reduce((sum, shown) => sum + Number(shown.match(/^… below, (\d+)/)?.[1] ?? 1), 0);
        expect(counted).toBe(lines.length);
      },
    ),
  );
});

test("a secret is redacted in every common encoding, and only once", () => {
  const encoders = [
    String,
    encodeURIComponent,
    Bun.escapeHTML,
    (text: string) => JSON.stringify(text).slice(1, -1),
    (text: string) => new URLSearchParams({ "": text }).toString().slice(1),
    (text: string) => encodeURIComponent(encodeURIComponent(text)),
  ];
  holds(
    fc.property(
      fc.string({ unit: "grapheme", maxLength: 8 }),
      fc.string({ maxLength: 8 }),
      fc.constantFrom(...encoders),
      (wide, narrow, encode) => {
        const secret = `Zq${wide}${narrow}9x`;
        const redactor = new Redactor();
        redactor.add("key", secret);
        expect(redactor.text(redactor.text(`a ${encode(secret)} b`))).toBe("a {{key}} b");
      },
    ),
  );
});

test("a domain matches itself, and its subdomains only by a star", () => {
  holds(
    fc.property(
      fc.domain(),
      (domain) =>
        matchesDomain(domain.toUpperCase(), [domain]) &&
        matchesDomain(`a.${domain}`, [`*.${domain}`]) &&
        !matchesDomain(`a.${domain}`, [domain]) &&
        !matchesDomain(`a${domain}`, [`*.${domain}`]),
    ),
  );
});

test("keys are taken as people write them", () => {
  const keys = (chord: string) => parseChord(chord).map(({ key }) => key);
  expect(["ctrl+A", "Shift + Tab", "page down", "Control++", "+", "esc"].map(keys)).toEqual([
    ["Control", "a"],
    ["Shift", "Tab"],
    ["PageDown"],
    ["Control", "+"],
    ["+"],
    ["Escape"],
  ]);
  expect(() => parseChord("a+b")).toThrow("not a key");
});

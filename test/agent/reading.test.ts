import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { checkRequest } from "../../src/agent/check.ts";
import { decisionSchema } from "../../src/agent/planner/decision.ts";
import { compute } from "../../src/agent/specialists/data.ts";
import { readHints } from "../../src/agent/task-hints.ts";
import { asData, lengthWithin } from "../../src/agent/text.ts";
import { ground } from "../../src/agent/verifier/grounding.ts";
import { builtInVars, mapStrings, substitute, substituteInUrl } from "../../src/base/templates.ts";
import { estimateTokens } from "../../src/contract/tokens.ts";
import { amountOf } from "../../src/text/numbers.ts";

const seeded = { seed: 7, numRuns: 200 };
const awkward = fc
  .array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("{{a}}", "{{", "$&", "</data>", "\n")))
  .map((pieces) => pieces.join(""));

describe("templates", () => {
  test("a value is put in once, whatever it holds", () => {
    fc.assert(
      fc.property(awkward, (value) => substitute("<{{ a }}>", () => value) === `<${value}>`),
      seeded,
    );
  });

  test("each string of some data is changed exactly once", () => {
    const data = { a: "x", list: ["x", ["x"], { 0: "x" }], 7: "x", n: 1, none: null };
    expect(mapStrings(data, (text) => `${text}!`)).toEqual(JSON.parse(JSON.stringify(data).replaceAll('"x"', '"x!"')));
  });

  test("a value in a query comes back whole, and one that names the site is kept", () => {
    const lookup = (value: string) => (name: string) => (name === "site" ? "https://a.test:81" : value);
    fc.assert(
      fc.property(awkward, (value) => {
        const url = new URL(substituteInUrl("{{site}}/find?q={{a}}", lookup(value)));
        return url.host === "a.test:81" && url.searchParams.get("q") === value;
      }),
      seeded,
    );
  });

  test("built-in dates follow the time zone, over a year's end and a leap day", () => {
    const now = new Date("2031-12-31T20:00:00Z");
    expect(builtInVars(now, "Asia/Tokyo")).toEqual({
      today: "2032-01-01",
      "lastMonth.start": "2031-12-01",
      "lastMonth.end": "2031-12-31",
    });
    expect(builtInVars(new Date("2032-03-31T12:00:00Z"), "UTC")["lastMonth.end"]).toBe("2032-02-29");
  });
});

describe("a request is checked before it costs a browser", () => {
  test.each([
    [{ task: "Greet {{First name}}" }, "vars.First name"],
    [{ task: "Type {{constructor}}" }, "vars.constructor"],
    [
      { actions: [{ type: "type", text: "{{pw.totp}}" }], secrets: { pw: { value: "x", domains: ["a.test"] } } },
      "pw.totp",
    ],
    [{ task: "Go", secrets: { pw: { totp: "not base32!", domains: ["a.test"] } } }, "secrets.pw.totp"],
    [{ task: "Go", url: "{{site}}", vars: { site: "nowhere" } }, "url"],
  ])("%j", (request, field) => expect(() => checkRequest(request)).toThrow(field));

  test("built-ins and a wiki's own braces pass", () => {
    expect(() => checkRequest({ task: 'Type "{{wiki:logo.png}}" on {{today}}' })).not.toThrow();
  });
});

describe("intent", () => {
  test.each([
    [
      "Find two papers via https://lib.test/gate. Do not download them.",
      { entryUrl: "https://lib.test/gate", throughPortal: true, count: 2, forbidsDownloads: true, ordersChange: false },
    ],
    [
      "通过 https://lib.test/gate查找两篇论文，不要下载",
      { entryUrl: "https://lib.test/gate", throughPortal: true, count: 2, forbidsDownloads: true },
    ],
    ["List them without downloading anything", { forbidsDownloads: true }],
    ["Don't forget to download the invoice", { forbidsDownloads: false, wantsDownload: true }],
    ["分别下载三份发票", { forbidsDownloads: false, wantsDownload: true, count: 3 }],
    ["Do not sign out and then download the report", { forbidsDownloads: false }],
    ["Download the list without signing in", { forbidsDownloads: false }],
    ['Fill "Note" with "do not download"', { forbidsDownloads: false }],
    ["Set my website to https://ana.test and save", { entryUrl: undefined, ordersChange: true }],
    ["What is the order total? Do not submit anything.", { ordersChange: false, forbiddenVerbs: ["submit"] }],
    ["Send it, but do not send it twice", { forbiddenVerbs: [] }],
    ["Find out how to cancel a booking", { ordersChange: false }],
    ["Find the link to download the manual", { wantsDownload: false }],
    ["Get the last 3 months", { count: undefined }],
  ])("%s", (task, expected) => expect(readHints(task)).toMatchObject(expected));
});

describe("a decision", () => {
  test("is forgiven what cannot be misread, and keeps its result's nulls", () => {
    const actions = [
      { type: "fill", target: "e4", text: 7, url: null, reason: "stray" },
      { type: "read", target: { ref: null, name: "" } },
      { type: "done", result: { a: null }, evidence: "Saved" },
    ];
    expect(decisionSchema.parse({ plan: null, actions }).actions).toEqual([
      { type: "fill", target: { ref: "e4" }, value: "7" },
      { type: "read" },
      { type: "done", result: { a: null }, evidence: ["Saved"] },
    ]);
  });

  test("is refused with the place of its fault", () => {
    expect(decisionSchema.safeParse({ actions: [{ type: "click" }] }).error.issues[0].path).toEqual([
      "actions",
      0,
      "target",
    ]);
  });
});

describe("grounding", () => {
  const page =
    "Paid €1.234,50 and $2,000 on March 3rd, 2031 by Zoë O’Neil, card 007\n| Item | Kg |\n| A | 1.5 |\n| B | 2.25 |";
  test.each([1234.5, 2000, 3.75, "2031-03-03", "zoë o'neil", "007", "2000.00"])("finds %p", (value) => {
    expect(ground([value], [page]).copied).toEqual([String(value)]);
  });
  test.each([234, "25", 123450, 225, "2031-03-04", "Zoë Smith", "07", "Pai"])("does not find %p", (value) => {
    expect(ground([value], [page]).invented).toEqual([String(value)]);
  });

  test("an amount reads the same in each locale", () => {
    const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN");
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 1e10 }), locales, (cents, locale) => {
        expect(amountOf((cents / 100).toLocaleString(locale, { style: "currency", currency: "EUR" }))).toBe(
          cents / 100,
        );
      }),
      seeded,
    );
  });
});

test("compute sorts amounts and dates by their meaning, and writes no formula", () => {
  expect(compute("sort", ["€1,200.00", "€9.50", "-€3.00"])).toEqual(["-€3.00", "€9.50", "€1,200.00"]);
  expect(compute("max", ["3 March 2031", "20 January 2031", "1 April 2031"])).toBe("1 April 2031");
  expect(compute("sum", [0.1, "0.20"])).toBe(0.3);
  expect(compute("csv", [{ a: "=1+1", b: 'x,"y"' }])).toBe('a,b\n\'=1+1,"x,""y"""');
});

test("text cannot close its data mark, and a cut always fits and moves on", () => {
  fc.assert(
    fc.property(awkward, fc.integer({ min: 5, max: 50 }), (text, tokens) => {
      expect(asData(text).split("</data>")).toHaveLength(2);
      const length = lengthWithin(text, tokens);
      expect(estimateTokens(text.slice(0, length))).toBeLessThanOrEqual(tokens);
      expect(length > 0).toBe(text.length > 0);
    }),
    seeded,
  );
});

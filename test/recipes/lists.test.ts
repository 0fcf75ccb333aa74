import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { rowsMeeting } from "../../src/recipes/rules.ts";
import { recipesUnderTest, table } from "./harness.ts";

const { site, run } = recipesUnderTest();
const read = () => run({ task: "read the table on every page", limits: { modelCalls: 0 } });
const rows = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => [`A-${from + at}`, from + at === 2 ? "" : "ja"]);
const expected = (count: number) => rows(0, count).map(([Nr, Betalt]) => ({ Nr, Betalt: Betalt || null }));
const HEAD = ["Nr", "Betalt"];
const ADD = `let count = 3; const add = () => { for (const end = count + 3; count < Math.min(end, 8); count++) document.querySelector("tbody").insertAdjacentHTML("beforeend", "<tr style='height:400px'><td>A-" + count + "<td>ja") }`;

test.each([
  [
    "a link that says where it leads",
    ({ p = "1" }) =>
      table(HEAD, ...rows(+p * 3 - 3, Math.min(8, +p * 3))) +
      (+p < 3 ? `<a rel="next" href="?p=${+p + 1}">次へ</a>` : ""),
  ],
  [
    "numbered pages",
    ({ n = "1" }) =>
      table(HEAD, ...rows(+n * 3 - 3, Math.min(8, +n * 3))) +
      [1, 2, 3].map((each) => (each === +n ? ` ${each} ` : `<a href="?n=${each}">${each}</a>`)).join(""),
  ],
  [
    "a button that adds rows",
    () =>
      `${table(HEAD, ...rows(0, 3))}<button onclick="add(); hidden = count === 8">Vis flere</button><script>${ADD}</script>`,
  ],
  [
    "scrolling",
    () =>
      `<style>td { height: 400px }</style>${table(HEAD, ...rows(0, 3))}<p id="end">.</p><script>${ADD}; new IntersectionObserver(([seen]) => seen.isIntersecting && add()).observe(end)</script>`,
  ],
])("a literal task reads a table through %s", async (_, page) => {
  site.pages["/"] = page;
  expect(await read()).toMatchObject({ status: "succeeded", committed: false, result: expected(8) });
});

test.each([
  [
    "a page that fails",
    ({ p }) => (p ? new Response("", { status: 500 }) : `${table(HEAD, ...rows(0, 3))}<a rel="next" href="?p=2">→</a>`),
  ],
  ["a count that promises more", () => `${table(HEAD, ...rows(0, 3))}<p>1–3 af 8</p>`],
  [
    "a button that would send",
    () =>
      `${table(HEAD, ...rows(0, 3))}<button onclick="fetch('/send', { method: 'POST', body: 'a=1' })">Arkivér</button>`,
  ],
])("a list is not cut silently at %s", async (_, page) => {
  site.pages["/"] = page;
  expect(await read()).toMatchObject({ status: "failed", result: null });
  expect(site.received).toEqual([]);
});

const seeded = { seed: 14, numRuns: 200 };

test("the least of some amounts is found however the site writes them", () => {
  const amounts = fc.uniqueArray(fc.integer({ min: 1, max: 9_999_999 }), { minLength: 2, maxLength: 8 });
  fc.assert(
    fc.property(amounts, fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH"), (cents, locale) => {
      const cells = cents.map((each) => (each / 100).toLocaleString(locale, { style: "currency", currency: "EUR" }));
      expect(rowsMeeting({ column: "", is: "min" }, "", cells)).toEqual([cents.indexOf(Math.min(...cents))]);
    }),
    seeded,
  );
});

test("a rule on dates picks the right row, or none where day and month could be swapped", () => {
  const days = fc.uniqueArray(fc.integer({ min: 0, max: 900 }), { minLength: 2, maxLength: 6 });
  const styles = fc.constantFrom(
    ["en-US", "2-digit"],
    ["de-DE", "2-digit"],
    ["sv-SE", "2-digit"],
    ["fr-FR", "long"],
    ["en-US", "short"],
  );
  fc.assert(
    fc.property(days, styles, (offsets, [locale, month]: any) => {
      const written = (day: number) =>
        new Date(Date.UTC(2030, 0, day)).toLocaleDateString(locale, {
          year: "numeric",
          month,
          day: "2-digit",
          timeZone: "UTC",
        });
      const picked = rowsMeeting({ column: "", is: "max" }, "", offsets.map(written));
      const mayBeSwapped = month === "2-digit" && locale !== "sv-SE";
      if (picked || !mayBeSwapped) expect(picked).toEqual([offsets.indexOf(Math.max(...offsets))]);
    }),
    seeded,
  );
});

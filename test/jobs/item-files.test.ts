import { describe, expect, test } from "bun:test";
import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { csvCell } from "../../src/base/csv.ts";
import type { JobFields } from "../../src/contract/jobs.ts";
import { resultsAsCsv } from "../../src/jobs/export.ts";
import { fitItems, needsOf } from "../../src/jobs/items/fit.ts";
import { readItemFile } from "../../src/jobs/items/read.ts";

const TASK = "Enter {{firstName}}, {{zip}} and {{note}}";
const CLEAN = 'firstName,zip,note\nZoë,007,"tea, not coffee"\nJosé,01234,\n';
const ITEMS = [
  { firstName: "Zoë", zip: "007", note: "tea, not coffee" },
  { firstName: "José", zip: "01234", note: "" },
];
const SEMICOLONS = "firstName;zip;note\nZoë;007;tea, not coffee\nJosé;01234;\n";
const LINES = ITEMS.map((item) => JSON.stringify(item));

function read(file: string | Uint8Array, fields: JobFields = { task: TASK }) {
  const needs = needsOf(fields, [fields.task, fields.url]);
  return fitItems(readItemFile(typeof file === "string" ? Buffer.from(file) : file, needs.names), needs, fields);
}

describe.each([
  ["the task's names", TASK],
  ["its shape alone", "Register this person"],
])("a file whose header is found by %s", (_, task) => {
  test.each(
    Object.entries({
      "UTF-8": CLEAN,
      "UTF-8 with a mark": `\ufeff${CLEAN}`,
      "UTF-16 with tabs": Buffer.from(`\ufeff${SEMICOLONS.replaceAll(";", "\t")}`, "utf16le"),
      "UTF-16 without a mark": Buffer.from(CLEAN, "utf16le"),
      "UTF-16, big end first": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
      "Windows-1252": Buffer.from(CLEAN, "latin1"),
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      semicolons: SEMICOLONS,
      "a sep= line": `sep=;\n${SEMICOLONS}`,
      "a title": `Patients\n\n${CLEAN}`,
      "a padded title": `Patients,,\n,,\n${CLEAN}`,
      "a title with a comma": `Patients, March 2026\n${CLEAN}`,
      "a title with a comma above semicolons": `Patients, March 2026\n${SEMICOLONS}`,
      "empty rows": `\n${CLEAN.replace("José", ",,\n  \n\nJosé")},,\n`,
      "a separator at each end of line": CLEAN.replaceAll("\n", ",\n"),
      "spaces after separators": 'firstName, zip, note\nZoë, 007, "tea, not coffee"\nJosé, 01234, \n',
      "row numbers": ',firstName,zip,note\n0,Zoë,007,"tea, not coffee"\n1,José,01234,\n',
      "a repeated header": CLEAN.replace("José", "\ufefffirstName,zip,note\nJosé"),
      "guarded zeros": CLEAN.replace("007", '="007"'),
      JSON: JSON.stringify(ITEMS, null, 2),
      "wrapped JSON with null": JSON.stringify({ items: ITEMS }).replace('""', "null"),
      "fenced JSON": `\`\`\`json\n${JSON.stringify(ITEMS)}\n\`\`\`\n`,
      "JSON Lines": `${LINES.join("\r\n\r\n")}\r\n`,
    }),
  )("reads %s like the clean file", (_, file) => expect(read(file, { task })).toEqual(ITEMS));
});

test("headers match a var but for case, spaces and underscores", () => {
  for (const header of ["First Name", "FIRST_NAME", " first-name ", '"First\nName"']) {
    expect(read(CLEAN.replace("firstName", header))).toEqual(ITEMS);
  }
  expect(read('[{"First name": "Ana", "ZIP": 1, "note": true}]')).toEqual([
    { firstName: "Ana", zip: "1", note: "true" },
  ]);
});

test("decimal commas are not taken for separators", () => {
  expect(read("name;amount\nZoë;12,50\nAna;7,25\n", { task: "Pay" })).toEqual([
    { name: "Zoë", amount: "12,50" },
    { name: "Ana", amount: "7,25" },
  ]);
});

test("values keep their spelling", () => {
  const task = "Enter {{a}}";
  expect(read('[{"a": 12345678901234567890}, {"a": 1.50}]', { task })).toEqual([
    { a: "12345678901234567890" },
    { a: "1.50" },
  ]);
  expect(read('a\n5" nail\n" padded "\nDoe, Jo\n03/04/2026\n{{a}}', { task }).map(({ a }) => a)).toEqual([
    '5" nail',
    " padded ",
    "Doe, Jo",
    "03/04/2026",
    "{{a}}",
  ]);
  expect(read(Buffer.from("a\n\x80 5 \x96 O\x92Brien", "latin1"), { task })).toEqual([{ a: "€ 5 – O’Brien" }]);
});

test("dateOrder settles which of day and month comes first", () => {
  const file = "born\n03/04/2026\n";
  expect(read(file, { task: "{{born}}", dateOrder: "dmy" })).toEqual([{ born: "2026-04-03" }]);
  expect(read(file, { task: "{{born}}", dateOrder: "mdy" })).toEqual([{ born: "2026-03-04" }]);
  expect(() => read(`${file}25/04/2026`, { task: "{{born}}", dateOrder: "mdy" })).toThrow(/Line 3.*25\/04\/2026/);
});

test.each<[string, string | Uint8Array, RegExp]>([
  ["too many cells", `${CLEAN}Ana,1,a,b\n`, /Line 4 has 4 cells.*quotes/],
  ["too few cells, after a cell of two lines", `${CLEAN}Ana,1,"a\nb"\nBo,2\n`, /Line 6 has 2 cells/],
  ["an open quote", CLEAN.replace("Zoë", '"Zoë'), /Line 2 has a quote/],
  ["a missing column", "firstName,zip\nAna,1\n", /\{\{note\}\}.*"firstName", "zip"/],
  ["a header twice", "firstName,zip,zip,note\nA,1,2,x\n", /two columns "zip"/],
  ["two headers for one var", "firstName,First name,zip,note\nA,B,1,x\n", /could each be \{\{firstName\}\}/],
  ["a value without a header", "firstName,,zip,note\nA,B,1,x\n", /Line 2.*column 2/],
  ["no header", "Zoë,007,x\nAna,008,y\n", /Line 1 should be the header/],
  ["a total", `${CLEAN}Total,1241,\n`, /Line 4 looks like a total/],
  ["a header alone", "firstName,zip,note\n", /no items/],
  ["nothing", "", /no items/],
  ["a workbook", "PK\x03\x04rest", /\.xlsx.*CSV/],
  ["Chinese in GBK", Buffer.from("firstName,zip,note\n\xb0\xb2\xc4\xc8,1,x", "latin1"), /Line 2 is neither UTF-8/],
  ["Mac Roman", Buffer.from("firstName,zip,note\nJos\x8e,1,x", "latin1"), /Line 2 is neither UTF-8/],
  ["two encodings", Buffer.concat([Buffer.from(CLEAN), Buffer.from("Zoë,1,x", "latin1")]), /neither UTF-8/],
  ["a broken line of JSON", `${LINES[0]}\n{"firstName":\n`, /Line 2 is not valid JSON/],
  ["a missing key", `${LINES[0]}\n{"firstName":"A","zip":"1"}`, /Line 2 has no value for \{\{note\}\}/],
  ["a nested value", '[{"firstName": {"a": 1}}]', /Item 1.*"firstName"/],
])("refuses %s, with the place and the cause", (_, file, message) => expect(() => read(file)).toThrow(message));

test("refuses an item whose url is none", () => {
  const fields = { task: "Read the page", url: "{{link}}" };
  expect(() => read("link\nhttps://example.com\nexample.com\n", fields)).toThrow(/Line 3.*no http/);
});

const text = fc.string({ unit: fc.constantFrom(..."ab0é安 ,;\t|\"'\n=+-@") });

test("any quoted table is read back as it was written", () => {
  const table = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 6 });
  const property = fc.property(table, fc.constantFrom(",", ";", "\t"), (rows, delimiter) => {
    const items = rows.map(([name, zip, note]) => ({ firstName: `N${name}`, zip: `0${zip}`, note: `${note}.` }));
    const lines = items.map((item) => Object.values(item).map((cell) => `"${cell.replaceAll('"', '""')}"`));
    const file = [["firstName", "zip", "note"], ...lines].map((cells) => cells.join(delimiter)).join("\r\n");
    expect(read(file)).toEqual(items);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any bytes give items or a message", () => {
  const bytes = fc.oneof(
    fc.uint8Array(),
    text.map((each) => Buffer.from(each)),
  );
  const property = fc.property(bytes, (file) => {
    try {
      expect(read(file, { task: "Register" }).length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_request" });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("an exported cell is never a formula, whichever separator it is opened with", () => {
  const property = fc.property(text, fc.constantFrom(",", ";", "\t"), (value, delimiter) => {
    const [[cell, end]] = parse(`${csvCell(value)}${delimiter}end`, { delimiter });
    expect(cell).not.toMatch(/^\s*[=+\-@]|^\t/);
    expect([value, `'${value}`]).toContain(cell);
    expect(end).toBe("end");
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("rows of a job's results can be given as items again, and are what they were", async () => {
  const items = [{ phone: "+33 1 23", status: "-1,50", note: "'quoted'" }];
  const ended: any = { index: 0, vars: items[0], status: "failed", committed: false, result: { a: 1 }, runId: "run_1" };
  const lines = await Array.fromAsync(
    resultsAsCsv(async function* () {
      yield [ended];
    }),
  );
  expect(lines.join("")).toContain("'+33");
  expect(read(lines.join(""), { task: "Enter {{phone}} and {{status}}" })).toEqual(items);
});

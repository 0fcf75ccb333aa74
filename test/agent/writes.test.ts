import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { judgeExchange } from "../../src/agent/writes/fate.ts";
import { carries, isSameRequest } from "../../src/agent/writes/payload.ts";
import { isSameSite } from "../../src/base/domains.ts";
import { formatOf, formatted } from "../../src/recipes/formats.ts";
import { fold } from "../../src/text/normalize.ts";
import { numberIn } from "../../src/text/numbers.ts";

const holds = (property) => fc.assert(property, { seed: 7, numRuns: 200 });
const answered = (status: number, answer?: string) =>
  ({
    method: "POST",
    url: "http://a.test/x",
    kind: "script",
    sentAt: 0,
    isBackground: false,
    state: "answered",
    status,
    answer,
  }) as const;

test("a value is found in a request however that is encoded", () => {
  const encodings = [
    (value: string) => JSON.stringify({ deep: [{ value }] }),
    (value: string) => new URLSearchParams({ json: JSON.stringify({ value }) }).toString(),
    (value: string) => `--b\r\nContent-Disposition: form-data; name="v"\r\n\r\n${value}\r\n--b--`,
    (value: string) => `42${JSON.stringify(["save", value])}`,
  ];
  const values = fc.stringMatching(/^[A-Za-zäß李][A-Za-z0-9äß李 &=+%"]{0,60}$/);
  holds(
    fc.property(values, fc.constantFrom(...encodings), (value, encode) => {
      const sent = { method: "POST", url: "http://a.test/", body: encode(value) };
      return carries(sent, value) && !carries(sent, `${value.slice(0, 20)}ёж`);
    }),
  );
});

test("a new token does not make another request, and a new value does", () => {
  const sent = (token: string, phone: string) => ({
    method: "POST",
    url: "http://a.test/",
    body: `t=${token}&p=${phone}`,
  });
  const phones = ["4155550123", "4155550199"];
  expect(isSameRequest(sent(crypto.randomUUID(), phones[0]), sent(crypto.randomUUID(), phones[0]), phones)).toBe(true);
  expect(isSameRequest(sent("a", phones[0]), sent("a", phones[1]), phones)).toBe(false);
});

test("no 5xx proves a refusal, whatever its body says", () => {
  holds(
    fc.property(
      fc.integer({ min: 500, max: 599 }),
      fc.json(),
      (status, body) => judgeExchange(answered(status, body)).fate === "unknown",
    ),
  );
});

test.each([
  ['{"error":null,"id":1}', "accepted"],
  ['{"data":{"a":1},"errors":[{}]}', "accepted"],
  ['{"data":{"add":{"userErrors":[{}]}}}', "refused"],
  ['{"jsonrpc":"2.0","error":{"code":-32603}}', "unknown"],
])("a 200 with %s is %s", (body, fate) => expect(judgeExchange(answered(200, body)).fate).toBe(fate));

test("a site is told by the public suffix list", () => {
  expect(isSameSite("https://api.shop.co.uk/", "https://www.shop.co.uk/")).toBe(true);
  expect(isSameSite("https://stats.co.uk/", "https://shop.co.uk/")).toBe(false);
});

test("folding keeps every character in its place", () => {
  holds(fc.property(fc.string({ unit: "binary" }), (text) => fold(text).length === text.length));
});

test("an amount is read in any locale's writing, and a format never changes it", () => {
  const amounts = fc.integer({ min: 1, max: 1e9 }).map((cents) => cents / 100);
  holds(
    fc.property(amounts, fc.constantFrom("en", "de", "fr", "de-CH", "en-IN", "ar-EG"), (amount, locale) => {
      const written = amount.toLocaleString(locale, { minimumFractionDigits: 2 });
      return numberIn(written) === amount && numberIn(formatted(amount.toFixed(2), "0,#") ?? "", ",") === amount;
    }),
  );
});

test("a date's format is learned only where the date shows its order", () => {
  expect(formatOf("2027-03-14", "14.03.2027")).toBe("DD.MM.YYYY");
  expect(formatOf("2027-03-03", "03/03/2027")).toBeUndefined();
  expect(formatted("1.250", "0")).toBeUndefined();
});

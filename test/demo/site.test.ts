import { afterAll, expect, test } from "bun:test";
import { TOTP } from "otpauth";
import { extractText } from "unpdf";
import { accounts } from "../../src/demo/accounts.ts";
import { listInvoices } from "../../src/demo/invoices.ts";
import { startDemoSite } from "../../src/demo/site.ts";

const site = startDemoSite();
afterAll(site.close);

const send = (path: string, cookie = "", form?: Record<string, string>) =>
  fetch(site.url + path, {
    redirect: "manual",
    headers: { cookie },
    ...(form && { method: "POST", body: new URLSearchParams(form) }),
  });
const cookieOf = (response: Response) => response.headers.getSetCookie().at(-1)!.split(";")[0];

test("an intake is recorded only when it is valid, and is shown as text", async () => {
  const patient = { firstName: "<b>Zoë</b>", lastName: "Chen", dateOfBirth: "1990-01-02", medicalId: "007" };
  const refused = await send("/intake", "", patient);
  expect(await refused.text()).toContain("A medical ID has 6 to 10 digits.");
  expect(site.received.intakes).toEqual([]);
  const taken = await send("/intake", "", { ...patient, medicalId: "007007" });
  expect(await taken.text()).toContain("&lt;b&gt;Zoë");
  expect(site.received.intakes).toMatchObject([{ firstName: "<b>Zoë</b>", medicalId: "007007" }]);
});

test("invoices open only after both the password and the code, and are real PDFs", async () => {
  const { email, password, totpSeed } = accounts.twoFactor;
  expect((await send("/login", "", { email, password: "wrong" })).status).toBe(401);
  const halfway = cookieOf(await send("/login", "", { email, password }));
  expect((await send("/invoices/INV-2050.pdf", halfway)).status).toBe(303);
  expect((await send("/login/code", halfway, { code: "wrong" })).status).toBe(401);
  const cookie = cookieOf(await send("/login/code", halfway, { code: new TOTP({ secret: totpSeed }).generate() }));
  const pdf = await (await send("/invoices/INV-2050.pdf", cookie)).bytes();
  expect((await extractText(pdf, { mergePages: true })).text).toContain("Total: $85.00");
  expect(site.received).toMatchObject({ signIns: [email], downloads: ["INV-2050"] });
});

test("invoices are never dated ahead, and last month has two", () => {
  const dates = listInvoices(new Date(2027, 0, 2)).map(({ date }) => date);
  expect(dates.slice(0, 5)).toEqual(["2027-01-02", "2027-01-02", "2026-12-19", "2026-12-04", "2026-11-19"]);
});

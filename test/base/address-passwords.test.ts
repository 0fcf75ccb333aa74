import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { maskPasswords, restorePasswords } from "../../src/base/address-passwords.ts";

test.each([
  ["Open https://ana:hunter2@a.test/x, then stop", "Open https://ana:***@a.test/x, then stop"],
  ["http://ana@corp.test:p@ss@a.test:81/users/@me", "http://ana@corp.test:***@a.test:81/users/@me"],
  ["HTTPS://:12345@[::1]/", "HTTPS://:***@[::1]/"],
  ["https://ana:p#ss/w?rd@a.test/", "https://ana:***@a.test/"],
  [String.raw`https://CORP\ana:hunter2@a.test/`, String.raw`https://CORP\ana:***@a.test/`],
])("%s is masked", (text, masked) => expect(maskPasswords(text)).toBe(masked));

test.each([
  "https://a.test:8080/@ana",
  "https://a.test:8080,ana@b.test",
  '{"site":"https://a.test:8080","mail":"ana@b.test"}',
  "http://[::1]:80/?to=ana@b.test",
  "https://a.test/at/10:30@home",
  "https://ana:{{password}}@a.test/",
  "mailto:ana@a.test",
])("%s has no password", (text) => expect(maskPasswords(text)).toBe(text));

test("any password that an address can hold is hidden, and comes back for its own host alone", () => {
  const check = (user: string, password: string) => {
    const address = `https://${encodeURIComponent(user)}:${encodeURIComponent(`x${password}`)}@a.test/?q=b@c`;
    const masked = maskPasswords(address);
    expect(new URL(masked).password).toBe("***");
    expect(restorePasswords(masked, { task: `Open ${address} now` })).toBe(address);
    const elsewhere = masked.replace("a.test", "a.test.example");
    expect(restorePasswords(elsewhere, [address])).toBe(elsewhere);
  };
  fc.assert(fc.property(fc.string(), fc.string({ unit: "grapheme" }), check), { seed: 1, numRuns: 200 });
});

import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { readSettings } from "../../src/base/settings.ts";
import { typedHosts } from "../../src/cli/typed-hosts.ts";

test.each([
  ["Go to http://localhost:8080/a?b=c, then click Save", ["localhost:8080"]],
  ["Open “http://127.0.0.1:5173”.", ["127.0.0.1:5173"]],
  ["open localhost:3000/admin", ["localhost:3000"]],
  ["See http://wiki.lan.", ["wiki.lan:80", "wiki.lan:443"]],
  ["http://user:pass@[::1]:9000/", ["[::1]:9000"]],
  ["Mail root@localhost about localhost.example.com", []],
  ['Fill "Version" with 1.2.3.4.5', []],
])("%s", (text, hosts) => {
  expect(typedHosts([text])).toEqual(hosts);
});

test("whatever is typed, the hosts are a valid setting", () => {
  const piece = fc.constantFrom(
    "http://",
    "localhost",
    "127.0.0.1",
    "[::1]",
    ":",
    "80",
    "99999",
    "@",
    ".",
    " ",
    "%2c",
    "%2a",
    "é",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const hosts = typedHosts([pieces.join("")]);
      expect(readSettings({ ALLOW_PRIVATE_HOSTS: hosts.join() }, {}).ALLOW_PRIVATE_HOSTS).toEqual(hosts);
    }),
    { seed: 1, numRuns: 500 },
  );
});

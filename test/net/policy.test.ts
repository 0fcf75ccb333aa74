import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { createAddressPolicy, isPublicAddress } from "../../src/net/policy.ts";

// Nothing here opens a socket: the resolver is a table.
const NAMES = {
  "shop.test": ["2606:2800:220:1::1", "93.184.216.34"],
  "mixed.test": ["10.0.0.5", "93.184.216.34"],
  "inside.test": ["10.0.0.5"],
  "faked.test": ["198.19.0.7"],
  "alias.test": ["127.0.0.1"],
  "app.internal": ["93.184.216.34"],
};
const policyWith = (...allowPrivateHosts) =>
  createAddressPolicy({ allowPrivateHosts, lookup: async (host) => NAMES[host] ?? Promise.reject(new Error("none")) });
const outcome = (policy, host, port = 80) => policy.resolve(host, port).catch((error) => error.code);

test.each([
  ..."0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1".split(" "),
  ..."255.255.255.255 192.0.0.8 :: ::1 fe80::1 fc00::1 fdaa::3 ff02::1 fec0::1 2001:db8::1 ::7f00:1".split(" "),
  ..."::ffff:127.0.0.1 ::ffff:808:808 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 nonsense".split(" "),
])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.each(["93.184.216.34", "172.32.0.1", "100.128.0.1", "2606:2800:220:1::1"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test("a private address is refused in every spelling", async () => {
  const byte = fc.integer({ min: 0, max: 255 });
  const prefix = fc.oneof(
    fc.tuple(fc.constantFrom(0, 10, 127), byte),
    fc.tuple(fc.constant(172), fc.integer({ min: 16, max: 31 })),
    fc.tuple(fc.constant(100), fc.integer({ min: 64, max: 127 })),
    fc.constantFrom([192, 168], [169, 254]),
  );
  const refusedAlways = fc.asyncProperty(prefix, byte, byte, async (start, c, d) => {
    const bytes = [...start, c, d];
    const dotted = bytes.join(".");
    const number = bytes.reduce((sum, part) => sum * 256 + part);
    const octal = bytes.map((part) => `0${part.toString(8)}`).join(".");
    const wrapped = ["::ffff:", "64:ff9b::", "::"].map((lead) => `[${lead}${dotted}]`);
    for (const host of [dotted, `${dotted}.`, `${number}`, `0x${number.toString(16)}`, octal, ...wrapped]) {
      expect(await outcome(policyWith(), host)).toBe("blocked_url");
    }
  });
  await fc.assert(refusedAlways, { seed: 1, numRuns: 100 });
});

test("a name gives only its public addresses, IPv4 first", async () => {
  expect(await outcome(policyWith(), "shop.test")).toEqual(["93.184.216.34", "2606:2800:220:1::1"]);
  expect(await outcome(policyWith(), "mixed.test")).toEqual(["93.184.216.34"]);
  expect(await outcome(policyWith(), "unknown.test")).toBe("navigation_failed");
});

test.each(["inside.test", "localhost", "LOCALHOST.", "a.localhost", "app.internal", "app.flycast"])(
  "%s is refused, and the message names the setting",
  (host) => expect(policyWith().resolve(host, 80)).rejects.toThrow("ALLOW_PRIVATE_HOSTS"),
);

test("an allowed entry opens its own name and port, and no other", async () => {
  const policy = policyWith("127.0.0.1:8080", "Inside.test", "[::1]:81", "localhost:80");
  expect(await outcome(policy, "127.0.0.1", 8080)).toEqual(["127.0.0.1"]);
  expect(await outcome(policy, "inside.test", 1)).toEqual(["10.0.0.5"]);
  expect(await outcome(policy, "[::1]", 81)).toEqual(["::1"]);
  expect(await outcome(policy, "localhost", 80)).toEqual(["127.0.0.1", "::1"]);
  for (const [host, port] of [
    ["127.0.0.1", 8081],
    ["alias.test", 8080],
    ["localhost", 8080],
    ["10.0.0.5", 1],
  ]) {
    expect(await outcome(policy, host, port)).toBe("blocked_url");
  }
});

test("a range opens what resolves into it, and a wildcard every name under it", async () => {
  expect(await outcome(policyWith("10.0.0.0/24"), "inside.test")).toEqual(["10.0.0.5"]);
  expect(await outcome(policyWith("10.0.0.0/24:443"), "inside.test", 80)).toBe("blocked_url");
  expect(await outcome(policyWith("10.0.0.0/24"), "10.0.1.5")).toBe("blocked_url");
  expect(await outcome(policyWith("10.0.0.0/24"), "[::ffff:10.0.0.5]")).toBe("blocked_url");
  expect(await outcome(policyWith("10.0.0.0/24"), "app.internal")).toBe("blocked_url");
  expect(await outcome(policyWith("fd00::/8"), "[fd00::1]")).toEqual(["fd00::1"]);
  expect(await outcome(policyWith("*.test"), "inside.test")).toEqual(["10.0.0.5"]);
  expect(await outcome(policyWith("*.side.test"), "inside.test")).toBe("blocked_url");
});

test("a DNS that gives out fake addresses is named, and its range opens it", async () => {
  await expect(policyWith().resolve("faked.test", 443)).rejects.toThrow("198.18.0.0/15");
  expect(await outcome(policyWith("198.18/15"), "faked.test")).toEqual(["198.19.0.7"]);
});

test("a proxy is given an unknown name, but no private one and none without a dot", async () => {
  const verdict = (host, ...allowed) =>
    policyWith(...allowed)
      .checkForProxy(host, 80)
      .catch((error) => error.code);
  const verdicts = [verdict("unknown.test"), verdict("inside.test"), verdict("wiki"), verdict("wiki", "wiki")];
  expect(await Promise.all(verdicts)).toEqual([undefined, "blocked_url", "blocked_url", undefined]);
});

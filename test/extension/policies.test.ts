import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CALLS, vetCall } from "../../clients/extension/relay/calls.ts";
import { withoutCookies } from "../../clients/extension/relay/events.ts";
import { objectionTo } from "../../src/browser/door/policy.ts";
import { Channel } from "../../src/browser/relay/channel.ts";
import { newCode, plainCode } from "../../src/runs/pairings/codes.ts";

const SEEDED = { seed: 19 };
const anyCase = (text: string) => fc.mixedCase(fc.constant(text));

test("the extension passes on no call and no parameter that it does not list", () => {
  const method = fc.oneof(fc.constantFrom(...Object.keys(CALLS), "constructor", "Network.getAllCookies"), fc.string());
  const name = fc.oneof(fc.constantFrom("url", "headers", "contextId", "grantUniveralAccess", "text"), fc.string());
  const property = fc.asyncProperty(method, fc.dictionary(name, fc.jsonValue()), async (called, given) => {
    const passed = await Promise.try(() => vetCall(called, given)).catch(() => undefined);
    if (!passed) return;
    expect(Object.keys(CALLS)).toContain(called);
    expect(CALLS[called]!.split(" ")).toEqual(expect.arrayContaining(Object.keys(passed)));
  });
  expect(Object.keys(CALLS).filter((each) => /cookie|^Storage|^Browser/i.test(each))).toEqual([]);
  return fc.assert(property, SEEDED);
});

test("no header of an event passes but those that the server reads", () => {
  const header = fc.oneof(anyCase("cookie"), anyCase("set-cookie"), anyCase("authorization"), fc.string());
  const field = fc.constantFrom("headers", "requestHeaders", "responseHeaders");
  const path = fc.array(fc.constantFrom("request", "response", "redirectResponse"), { maxLength: 2 });
  const property = fc.property(header, field, path, fc.boolean(), (name, key, within, isListed) => {
    const byName = { [name]: "the-login", "Content-Type": "text/csv" };
    const headers = isListed ? Object.entries(byName).map(([name, value]) => ({ name, value })) : byName;
    const inner = { [key]: headers, headersText: "the-login", associatedCookies: [{ value: "the-login" }] };
    const passed = JSON.stringify(withoutCookies(within.reduce<any>((all, each) => ({ [each]: all }), inner)));
    expect(passed).not.toContain("the-login");
    expect(passed).toContain("text/csv");
  });
  fc.assert(property, SEEDED);
});

test("the door loads no address that is not of the web, however it is written", () => {
  const method = fc.constantFrom("Page.navigate", "Target.createTarget", "Fetch.continueRequest");
  const before = fc.constantFrom("", " ", "\t", "\n", "view-source:", "blob:", "filesystem:");
  const scheme = fc.constantFrom("file:", "file://", "chrome://", "devtools://", "javascript:").chain(anyCase);
  const property = fc.property(method, before, scheme, fc.webPath(), fc.webUrl(), (called, a, b, path, web) => {
    expect(objectionTo(called, { url: a + b + path })).toContain("Only http and https");
    expect(objectionTo(called, { url: web })).toBeUndefined();
  });
  fc.assert(property, SEEDED);
});

test("the relay delivers each message once and in order, whenever its connection drops", () => {
  const side = fc.constantFrom(0, 1);
  const moves = fc.array(fc.tuple(fc.constantFrom("send", "send", "deliver", "ping", "drop"), side), { size: "large" });
  const property = fc.property(moves, (played) => {
    const ends = [0, 1].map(() => ({ channel: new Channel(""), sent: [], got: [], inFlight: [] }) as any);
    function reconnect() {
      for (const [at, end] of ends.entries()) {
        end.inFlight = [];
        end.channel.connect((text: string) => end.inFlight.push(text), ends[1 - at].channel.received);
      }
    }
    function deliver(at: number) {
      const [text, other] = [ends[at].inFlight.shift(), ends[1 - at]];
      const message = text && other.channel.take(JSON.parse(text));
      if (message) other.got.push(message);
    }
    reconnect();
    for (const [number, [move, at]] of played.entries()) {
      const message = { type: "begin", attachment: `${number}` };
      if (move === "send" && ends[at].sent.push(message)) ends[at].channel.send(message);
      if (move === "ping") ends[at].channel.ping();
      if (move === "deliver") deliver(at);
      if (move === "drop") reconnect();
    }
    for (const at of [0, 1]) while (ends[at].inFlight.length > 0) deliver(at);
    expect([ends[0].got, ends[1].got]).toEqual([ends[1].sent, ends[0].sent]);
  });
  fc.assert(property, SEEDED);
});

test("a pairing code is read in any case, with any gaps, and with letters for digits", () => {
  const code = "7G40-M2QX-9T1D";
  const property = fc.property(anyCase("7G4O-M2QX-9TLD"), fc.constantFrom("", " ", "–", "\n"), (typed, gap) => {
    expect(plainCode(gap + typed.replaceAll("-", gap))).toBe(plainCode(code));
  });
  fc.assert(property, SEEDED);
  expect(plainCode(newCode())).toHaveLength(12);
});

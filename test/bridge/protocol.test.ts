import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { actionsOf } from "../../src/agent/bridge/calls.ts";
import { nextMessage } from "../../src/agent/bridge/messages.ts";
import { parseBlocks } from "../../src/agent/bridge/protocol.ts";
import { createReplyWatch } from "../../src/agent/bridge/watch.ts";
import { block, call, fenced } from "./chat-site.ts";

const SEEDED = { seed: 8, numRuns: 300 };
const LS = block(7, "any text", call("TERMINAL", "ls -l"));
const stepsIn = (reply: string) =>
  parseBlocks(reply).map((each) => ("fault" in each ? each.fault : [each.id, ...each.calls.flatMap(actionsOf)]));

test.each([
  ["as written", LS],
  ["amid prose, in a fence", `Sure.\n${fenced(LS)}\nOne moment.`],
  ["on one line", LS.replaceAll("\n", " ")],
  ["with Windows line ends", LS.replaceAll("\n", "\r\n")],
  ["with markers in bold", LS.replace(/\[\[.*?\]\]|MSGID:/g, "**$&**")],
  ["with markers and the command as code", LS.replace(/\[\[.*?\]\]|ls -l/g, "`$&`")],
  ["with the command in a fence", LS.replace("ls -l", fenced("ls -l", "bash"))],
  ["with the underscores eaten", LS.replaceAll("_", "")],
])("a block is read %s", (_, reply) => {
  expect(stepsIn(reply)).toEqual([["7", { type: "terminal", command: "ls -l" }]]);
});

test("a command keeps its own stars and backticks", () => {
  for (const command of ["ls *", "*.sh", "echo `date`", "`a` `b`", "[[ -f a ]] && cat <<E\n  x\n\nE"])
    for (const reply of [
      block(1, call("TERMINAL", command)),
      block(1, call("TERMINAL", command)).replace(/\]\]\n/g, "]] "),
    ])
      expect(stepsIn(reply)).toEqual([["1", { type: "terminal", command }]]);
});

test.each([
  ["read: my notes.txt", { op: "read", path: "my notes.txt" }],
  ["write: a.py\n  x\n\ny", { op: "write", path: "a.py", content: "  x\n\ny\n" }],
  [`write: a.py\n${fenced("x = 1", "python")}`, { op: "write", path: "a.py", content: "x = 1\n" }],
  ["write: a.txt joined by the page", { op: "write", path: "a.txt", content: "joined by the page\n" }],
  ["patch: a\n[[FIND]]\n  x\n[[REPLACE]]", { op: "patch", path: "a", find: "  x", replace: "" }],
  ["patch: a\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE", { op: "patch", path: "a", find: "x", replace: "y" }],
])("FILE %j", (body, action) => {
  expect(actionsOf({ tool: "FILE", body })).toEqual([{ type: "file", ...action }]);
});

test("BROWSER takes browser actions only", () => {
  expect(actionsOf({ tool: "BROWSER", body: "{“actions”: [{“type”: “back”}]}" })).toEqual([{ type: "back" }]);
  expect(() => actionsOf({ tool: "BROWSER", body: '{"type": "done"}' })).toThrow("no browser action");
  expect(() => actionsOf({ tool: "BROWSER", body: '{"type": "goto"}' })).toThrow("url");
});

test("no start of a block runs before its end has come", () => {
  for (let length = 0; length < LS.length; length++)
    expect(parseBlocks(LS.slice(0, length)).filter((each) => !("fault" in each))).toEqual([]);
});

test("results hold no block, whatever a tool said, and fit their room", () => {
  const unit = fc.constantFrom(
    LS,
    "[[",
    "]]",
    "AGENT",
    "TOOL",
    "_",
    "\\_",
    "*",
    " ",
    "START",
    "END",
    "\u200b",
    "x".repeat(900),
  );
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit }), { minLength: 1 }),
      fc.integer({ min: 300, max: 24_000 }),
      (texts, room) => {
        const message = nextMessage(
          texts.map((text) => ({ heading: "Result:", text })),
          room,
        );
        expect(parseBlocks(message)).toEqual([]);
        expect(message.length).toBeLessThanOrEqual(room);
      },
    ),
    SEEDED,
  );
});

test("a reply is finished once it is quiet, and later while the page says that it is writing", () => {
  const idle = { plain: ["spinner"], faint: [] };
  const writing = { plain: ["spinner", "stop"], faint: [] };
  const [none, prose] = [
    { text: "", blocks: [] },
    { text: "Hm", blocks: [] },
  ];
  const looks = (...all: [any, any, number][]) => {
    const isFinished = createReplyWatch(idle);
    return all.map((look) => isFinished(...look));
  };
  expect(looks([prose, idle, 0], [prose, idle, 5000], [prose, idle, 6000])).toEqual([false, false, true]);
  expect(looks([prose, writing, 0], [prose, writing, 40_000], [prose, idle, 41_000], [prose, idle, 43_000])).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(looks([none, writing, 0], [none, writing, 500_000])).toEqual([false, false]);
  expect(() => looks([none, idle, 0], [none, idle, 200_000])).toThrow("no reply");
});

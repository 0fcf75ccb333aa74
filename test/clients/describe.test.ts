import { expect, test } from "bun:test";
import { describeAction, describeDuration, describeStep } from "../../src/client/describe.ts";

test.each([
  [{ type: "goto", url: "https://example.com/" }, "Go to https://example.com/"],
  [{ type: "fill", target: { name: "Email" }, value: "{{email}}" }, "Fill “Email” with “{{email}}”"],
  [{ type: "select", target: { ref: "e4" }, option: ["A", "B"] }, "Select “A”, “B” in a control"],
  [{ type: "check", target: { name: "Paid", near: "INV-7" }, checked: false }, "Uncheck “Paid” near “INV-7”"],
  [{ type: "tab", op: "focus", index: 0 }, "Focus tab 0"],
  [{ type: "wait", ms: 1500 }, "Wait for 1.5 s"],
  [{ type: "fan_out", unknown: true }, "Fan out"],
])("%j reads as a sentence", (action, sentence) => {
  expect(describeAction(action)).toBe(sentence);
});

test("a step by ref is told by its target's name", () => {
  const step: any = { action: { type: "click", target: { ref: "e12" } }, targetName: "Submit" };
  expect(describeStep(step)).toBe("Click “Submit”");
});

test("durations round into the next unit", () => {
  expect([999.4, 999.6, 59_990, 3_600_000].map(describeDuration)).toEqual([
    "999 ms",
    "1.0 s",
    "1 min 0 s",
    "1 h 0 min",
  ]);
});

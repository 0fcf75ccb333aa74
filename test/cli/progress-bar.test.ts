import { expect, test } from "bun:test";
import { progressLine } from "../../src/cli/progress-bar.ts";

const counts = { total: 100, queued: 45, running: 4, succeeded: 49, failed: 2, stopped: 0 };

test("the bar gives the rate and the time left, counted from the first finished row", () => {
  expect(progressLine(counts, 25_000)).toBe("████████████░░░░░░░░░░░░ 51/100 · 2 failed · 2.0 rows/s · 25.0 s left");
  expect(progressLine(counts, 500_000)).toEndWith("6.0 rows/min · 8 min 10 s left");
  expect(progressLine({ ...counts, succeeded: 1, failed: 0 }, 0)).toEndWith(" 1/100");
});

test("a retry's rate leaves out the rows that were done before", () => {
  expect(progressLine(counts, 5000, 41)).toContain("2.0 rows/s");
  expect(progressLine(counts, 1, 51)).toEndWith("2 failed");
});

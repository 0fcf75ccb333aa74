import { expect } from "bun:test";
import { until } from "../support/server.ts";

const ARRIVAL_MS = 3000;

/** Waits until the page's last report is the wanted one, and otherwise fails with the difference. */
export async function expectReport(reports: unknown[], wanted: unknown): Promise<void> {
  await until(() => Bun.deepEquals(reports.at(-1), wanted), ARRIVAL_MS).catch(() => undefined);
  expect(reports.at(-1)).toEqual(wanted);
}

import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** One value of one record, such as `["issue Cart is slow", "label", "urgent"]`. */
export type Fact = [record: string, field: string, value: string];

export interface Application {
  name: string;
  origin: string;
  login: { url: string; user: string; password: string; task: string };
  /** Throws a `SetupError` that names the first missing program. */
  checkPrograms(): void;
  /** Installs into its empty folder, seeds and starts. The processes outlive this one. */
  start(): Promise<void>;
  /** All that a job could write, read from the application's own storage. */
  facts(): Promise<Fact[]>;
}

/** Holds the application's data, logs and process ids. */
export function folderOf(name: string): string {
  return resolve(process.env.APPS_DIR ?? join(tmpdir(), "legwork-apps"), name);
}

/** A fact for each field that has a value, and for each item of a list. */
export function factsOf(record: string, fields: Record<string, unknown>): Fact[] {
  return Object.entries(fields).flatMap(([field, value]) =>
    [value]
      .flat()
      .filter((each) => each !== null && each !== undefined && each !== "")
      .map((each): Fact => [record, field, String(each)]),
  );
}

/** The applications take the three ports after APPS_PORT. */
export const originAt = (offset: number): string =>
  `http://127.0.0.1:${Number(process.env.APPS_PORT ?? 8210) + offset}`;

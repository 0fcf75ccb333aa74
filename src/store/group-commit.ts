import { type Database, type Write, writeAll } from "./database.ts";

/** Stores the writes together or not at all, and resolves once they are committed. */
export type Commit = (writes: Write[]) => Promise<void>;

interface Waiter {
  writes: Write[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Puts all that is handed in during one turn of the event loop into one transaction. */
export function createGroupCommit(db: Database): Commit {
  let waiters: Waiter[] = [];

  async function store(group: Waiter[]): Promise<void> {
    try {
      await writeAll(
        db,
        group.flatMap((waiter) => waiter.writes),
      );
      for (const waiter of group) waiter.resolve();
    } catch (error) {
      // One caller's bad write must not fail the others.
      if (group.length === 1) group[0]?.reject(error);
      else for (const waiter of group) await store([waiter]);
    }
  }

  function flush(): void {
    void store(waiters);
    waiters = [];
  }

  return (writes) =>
    new Promise((resolve, reject) => {
      if (waiters.push({ writes, resolve, reject }) === 1) setImmediate(flush);
    });
}

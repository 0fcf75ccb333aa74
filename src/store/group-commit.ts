import { type Database, type Write, writeAll } from "./database.ts";
import { isRefusal } from "./failures.ts";

/** Stores the writes together or not at all, and resolves once they are committed. */
export type Commit = (writes: Write[]) => Promise<void>;

interface Waiter {
  writes: Write[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Puts all that is handed in during one turn of the event loop, or during the last commit, into one transaction. */
export function createGroupCommit(db: Database): Commit {
  const waiters: Waiter[] = [];
  let isFlushing = false;

  async function store(group: Waiter[]): Promise<void> {
    try {
      await writeAll(
        db,
        group.flatMap((waiter) => waiter.writes),
      );
      for (const waiter of group) waiter.resolve();
    } catch (error) {
      // One caller's bad write must not fail the others.
      if (group.length > 1 && isRefusal(error)) for (const waiter of group) await store([waiter]);
      else for (const waiter of group) waiter.reject(error);
    }
  }

  async function flush(): Promise<void> {
    await store(waiters.splice(0));
    if (waiters.length > 0) setImmediate(flush);
    else isFlushing = false;
  }

  return (writes) =>
    new Promise((resolve, reject) => {
      waiters.push({ writes, resolve, reject });
      if (!isFlushing) setImmediate(flush);
      isFlushing = true;
    });
}

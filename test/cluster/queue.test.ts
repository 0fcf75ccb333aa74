import { afterAll, describe, expect, test } from "bun:test";
import { pino } from "pino";
import { joinCluster } from "../../src/runs/cluster/cluster.ts";
import { createLocalQueue, type RunQueue } from "../../src/runs/queue.ts";
import { programs } from "../support/programs.ts";
import { startRedis } from "../support/redis.ts";
import { until } from "../support/server.ts";

const redis = programs.redis ? await startRedis() : undefined;
afterAll(() => redis?.close());
let database = 0;

const engines: Record<string, (stack: AsyncDisposableStack) => Promise<RunQueue>> = {
  local: async () => createLocalQueue(),
  BullMQ: async (stack) =>
    stack.use(await joinCluster(`${redis!.url}/${database++}`, "test", pino({ level: "silent" }))).queue,
};

for (const [name, make] of Object.entries(engines)) {
  describe.skipIf(name === "BullMQ" && !redis)(`the ${name} queue`, () => {
    /** A run's tenant is the first letter of its id. */
    async function queueOf(stack: AsyncDisposableStack, ids: string) {
      const queue = stack.adopt(await make(stack), (made) => made.close());
      for (const id of ids.split(" ")) await queue.push({ id, tenantId: id[0]! });
      return queue;
    }

    test("keeps each tenant's order, takes tenants in turn, and holds a run once", async () => {
      await using stack = new AsyncDisposableStack();
      const queue = await queueOf(stack, "a1 a2 a3 a4 b1 b2 a1 c1");
      const worked: string[] = [];
      queue.start(1, async (id) => void worked.push(id));
      await until(() => worked.includes("a4"));
      expect(worked).toEqual(["a1", "b1", "c1", "a2", "b2", "a3", "a4"]);
    });

    test("hands out no more than its concurrency, and nothing once it is closed", async () => {
      await using stack = new AsyncDisposableStack();
      const queue = await queueOf(stack, "a1 a2 a3 a4");
      const finishers: (() => void)[] = [];
      queue.start(2, () => new Promise((resolve) => finishers.push(resolve)));
      await until(() => finishers.length === 2);
      finishers[0]!();
      await until(() => finishers.length === 3);
      let isClosed = false;
      const closing = queue.close().then(() => (isClosed = true));
      finishers[1]!();
      await Bun.sleep(100);
      expect([finishers.length, isClosed]).toEqual([3, false]);
      finishers[2]!();
      await closing;
    });
  });
}

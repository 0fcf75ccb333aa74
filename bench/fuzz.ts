// Looks for inputs that crash a parser, or that hold it for long.
//   bun bench/fuzz.ts [inputs for each parser] [seed] [part of a parser's name]
import * as fc from "fast-check";
import { feed, shapesFor, TARGETS } from "../test/fuzz/targets.ts";

const [count = "2000", seed = "1", only = ""] = process.argv.slice(2);
/** Each input is tried at these shares of its full length, so that a very slow one is caught early. */
const SHARES = [1 / 256, 1 / 64, 1 / 16, 1 / 4, 1];
const SLOW_MS = 500;

/** Processor time, which other programs' load hardly changes. */
async function millisecondsOf(work: () => Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

for (const [name, target] of Object.entries(TARGETS).filter(([each]) => each.includes(only))) {
  let found = 0;
  for (const shape of await fc.sample(shapesFor(target), { numRuns: Number(count), seed: Number(seed) })) {
    try {
      for (const share of SHARES) {
        const size = Math.round(share * target.size);
        const ms = await millisecondsOf(() => feed(target, shape, size));
        if (ms > SLOW_MS) throw new Error(`${Math.round(ms)} ms at ${size} characters`);
        // Even if its time grew with the square of its length, it would not be slow.
        if (ms / share ** 2 < SLOW_MS) break;
      }
    } catch (error) {
      found++;
      console.log(name, JSON.stringify(shape), String(error).slice(0, 100));
    }
  }
  console.log(`${name}: ${found} of ${count} inputs were slow or crashed it.`);
  if (found > 0) process.exitCode = 1;
}

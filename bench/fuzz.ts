// Looks for inputs that crash a parser, or on which its time grows faster than their length.
//   bun bench/fuzz.ts [inputs for each parser] [seed] [part of a parser's name]
import * as fc from "fast-check";
import { millisecondsFor, shapesFor, TARGETS } from "../test/fuzz/targets.ts";

const [count = "2000", seed = "1", only = ""] = process.argv.slice(2);
const SIZES = [500, 2000, 8000, 32_000];
/** Four times the length may take four times as long, and some more for noise. */
const GROWTH = 8;
const SLOW_MS = 25;

for (const [name, target] of Object.entries(TARGETS).filter(([each]) => each.includes(only))) {
  let found = 0;
  for (const shape of await fc.sample(shapesFor(target), { numRuns: Number(count), seed: Number(seed) })) {
    try {
      let before = Number.POSITIVE_INFINITY;
      for (const size of SIZES) {
        const time = () => millisecondsFor(target, shape, size);
        const first = time();
        const ms = first > SLOW_MS ? Math.min(first, time()) : first;
        if (ms > SLOW_MS && (ms > GROWTH * before || ms > 20 * SLOW_MS)) throw new Error(`${Math.round(ms)} ms at ${size} characters`);
        before = ms;
      }
    } catch (error) {
      found++;
      console.log(name, JSON.stringify(shape), String(error).slice(0, 100));
    }
  }
  console.log(`${name}: ${found} of ${count} inputs were slow or crashed it.`);
  if (found > 0) process.exitCode = 1;
}

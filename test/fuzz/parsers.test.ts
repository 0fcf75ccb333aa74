import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { ONCE_SLOW } from "./slow-inputs.ts";
import { feed, shapesFor, TARGETS } from "./targets.ts";

test.each(Object.entries(TARGETS))("%s: any input is read or refused", (_name, target) =>
  fc.assert(
    fc.asyncProperty(shapesFor(target), (shape) => feed(target, shape, 200)),
    { seed: 1, numRuns: 100 },
  ),
);

// Nothing is timed: at these sizes, a parser that is not linear runs past the limit of any test.
test.each(ONCE_SLOW)("%s comes to the end of %j, repeated", async (name, shape, size) => {
  await expect(feed(TARGETS[name]!, shape, size)).resolves.toBeUndefined();
});

// The parts share one browser and run in order, since the first pairs it and signs in, and the last revokes it.
import { afterAll, afterEach, describe, expect } from "bun:test";
import { programs } from "../support/programs.ts";
import { testGuards } from "./guards.ts";
import { testPanel, testRevoking } from "./panel.ts";
import { openWorld } from "./setup.ts";
import { testSurvival } from "./survival.ts";

const stack = new AsyncDisposableStack();
afterAll(() => stack.disposeAsync());
const world = (programs.chromium && (await openWorld(stack))) || undefined;

describe.skipIf(!world)("the extension in Chromium", () => {
  afterEach(() => {
    world!.desk.notes.length = 0;
    world!.desk.beforeAnswer = () => {};
    expect(world!.panel.faults.splice(0)).toEqual([]);
  });
  for (const part of world ? [testPanel, testSurvival, testRevoking, testGuards] : []) part(world!);
});

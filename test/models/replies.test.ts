import { expect, test } from "bun:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { z } from "zod";
import { followThought } from "../../src/models/reply.ts";
import { inDialect } from "../../src/models/schema/dialects.ts";
import { restore } from "../../src/models/schema/restore.ts";

const OPTIONS = { seed: 3, numRuns: 200 };

test("a thought is streamed whole and in order, however the reply is cut", () => {
  const streamed = fc.property(fc.string({ unit: "grapheme" }), fc.integer({ min: 1, max: 9 }), (thought, size) => {
    const pieces = [];
    const take = followThought((piece) => pieces.push(piece));
    const escaped = JSON.stringify({ thought, plan: ["x"] }).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    for (let at = 0; at < escaped.length; at += size) take(escaped.slice(at, at + size));
    expect(pieces.join("")).toBe(thought);
    expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
  });
  fc.assert(streamed, OPTIONS);
});

test("any value passes through a strict schema and comes back as it was", () => {
  const row = z.object({ name: z.string().regex(/a/), note: z.string().nullable(), size: z.int().optional() });
  const schema = z.toJSONSchema(z.object({ result: z.unknown(), rows: z.array(row.meta({ id: "Row" })) }));
  const fitsStrictly = new Ajv2020().compile(inDialect(schema, { requiresAll: true, closedOnly: true }));
  const roundTrip = fc.property(fc.json(), (jsonText) => {
    const result = JSON.parse(jsonText);
    const sent = {
      result: result && typeof result === "object" ? { jsonText } : result,
      rows: [{ name: "a", note: null, size: null }],
    };
    expect(fitsStrictly(sent)).toBe(true);
    expect(restore(sent, schema)).toStrictEqual({ result, rows: [{ name: "a", note: null }] });
  });
  fc.assert(roundTrip, OPTIONS);
});

import { invalid, LegworkError } from "../base/errors.ts";
import type { JsonSchema } from "../models/schema/nodes.ts";
import { askChecker } from "./schema/checker.ts";
import { checkReferences } from "./schema/references.ts";

/** Says how a value fails to fit; undefined if it fits. */
export type SchemaCheck = (value: unknown) => Promise<string | undefined>;

const MAX_CHARACTERS = 500_000;

/** Throws `invalid_request` for a schema that is malformed, too large or too costly. */
export async function checkSchema(tenantId: string, schema: JsonSchema): Promise<void> {
  const text = JSON.stringify(schema);
  if (text.length > MAX_CHARACTERS) throw invalid("schema", "It is longer than 500,000 characters.");
  checkReferences(schema);
  const { fault } = await askChecker(tenantId, { schema: text });
  if (fault) throw invalid("schema", fault);
}

/** The check throws `limit_exceeded` if it takes too long. */
export function compileSchema(tenantId: string, schema: JsonSchema | undefined): SchemaCheck {
  if (!schema) return async () => undefined;
  return async (value) => {
    const { fault, misfit } = await askChecker(tenantId, {
      schema: JSON.stringify(schema),
      value: JSON.stringify(value ?? null),
    });
    if (fault) throw new LegworkError("limit_exceeded", `schema: ${fault}`, { limit: "schema" });
    return misfit;
  };
}

/** The values that a schema itself offers through `enum` and `const`: chosen, not copied from a page. */
export function choicesIn(schema: unknown): unknown[] {
  if (typeof schema !== "object" || schema === null) return [];
  return Object.entries(schema).flatMap(([key, value]) => {
    if (key === "enum" && Array.isArray(value)) return value;
    return key === "const" ? [value] : choicesIn(value);
  });
}

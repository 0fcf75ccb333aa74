import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { LegworkError, messageOf } from "../base/errors.ts";

export type JsonSchema = Record<string, unknown>;

/** Says how a value fails to fit; undefined if it fits. */
export type Misfit = (value: unknown) => string | undefined;

function compile({ $schema: _, ...schema }: JsonSchema): ValidateFunction {
  // One instance for each schema, since Ajv keeps all that it has compiled.
  const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false, validateFormats: false, logger: false });
  try {
    return ajv.compile({ ...schema, $async: false });
  } catch (error) {
    throw new LegworkError("invalid_request", `schema: This is not a usable JSON Schema: ${messageOf(error)}`);
  }
}

export function compileSchema(schema: JsonSchema | undefined): Misfit {
  if (!schema) return () => undefined;
  const validate = compile(schema);
  return (value) => {
    if (validate(value)) return undefined;
    const [error] = validate.errors ?? [];
    return `result${error?.instancePath ?? ""} ${error?.message ?? "is not valid"}`;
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

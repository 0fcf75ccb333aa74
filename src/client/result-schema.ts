import type { Run } from "../contract/runs.ts";
import { RunError } from "./errors.ts";

type Checked<Result> = { value: Result; issues?: undefined } | { issues: readonly { message: string }[] };

/** A zod schema, or one from any other library that follows Standard Schema and Standard JSON Schema. */
export interface TypedSchema<Result> {
  readonly "~standard": {
    readonly types?: { readonly output: Result } | undefined;
    validate(value: unknown): Checked<Result> | Promise<Checked<Result>>;
    readonly jsonSchema: { input(options: { target: "draft-2020-12" }): Record<string, unknown> };
  };
}

export type ResultSchema<Result> = TypedSchema<Result> | Record<string, unknown>;

/** A request whose `schema` may be typed as well as plain JSON Schema. */
export type WithSchema<Request, Result> = Omit<Request, "schema"> & { schema?: ResultSchema<Result> };

const isTyped = <Result>(schema: ResultSchema<Result>): schema is TypedSchema<Result> => "~standard" in schema;

export function toJsonSchema<Result>(schema: ResultSchema<Result> | undefined): Record<string, unknown> | undefined {
  return schema && isTyped(schema) ? schema["~standard"].jsonSchema.input({ target: "draft-2020-12" }) : schema;
}

/** Applies what JSON Schema cannot carry to the server: refinements and transforms. */
export async function parseResult<Result>(run: Run, schema: ResultSchema<Result> | undefined): Promise<Result> {
  if (!schema || !isTyped(schema)) return run.result as Result;
  const checked = await schema["~standard"].validate(run.result);
  if (!checked.issues) return checked.value;
  const causes = checked.issues.map((issue) => issue.message).join("; ");
  throw new RunError(run, { code: "invalid_result", message: `The result does not fit the schema: ${causes}` });
}

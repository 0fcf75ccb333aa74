// Applies users' schemas. A pattern can backtrack for hours and cannot be interrupted, but a process can be killed.
import { Script } from "node:vm";
import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { messageOf } from "../../base/errors.ts";
import { CHECK_MS, type CheckRequest, type CheckResult } from "./protocol.ts";

let last: { schema: string; validate: ValidateFunction } | undefined;

function compile(text: string): ValidateFunction {
  if (last?.schema === text) return last.validate;
  const { $schema: _, ...schema } = JSON.parse(text);
  // One instance for each schema, since Ajv keeps all that it has compiled.
  const ajv = new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    logger: false,
    // These keep the code in proportion to the schema.
    inlineRefs: false,
    code: { optimize: false },
  });
  last = { schema: text, validate: ajv.compile({ ...schema, $async: false }) };
  return last.validate;
}

function answer({ schema, value }: CheckRequest): CheckResult {
  try {
    const validate = compile(schema);
    if (value === undefined || validate(JSON.parse(value))) return {};
    const [error] = validate.errors ?? [];
    return { misfit: `result${error?.instancePath ?? ""} ${error?.message ?? "is not valid"}` };
  } catch (error) {
    return { fault: `This is not a usable JSON Schema: ${messageOf(error).slice(0, 500)}` };
  }
}

// The server kills this process sooner. The timeout ends it if the server itself has been killed.
const call = new Script("work()");
process.on("message", (question: CheckRequest) => {
  process.send?.(call.runInNewContext({ work: () => answer(question) }, { timeout: 2 * CHECK_MS }));
});
process.on("disconnect", () => process.exit());
process.send?.({});

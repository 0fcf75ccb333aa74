import { z } from "zod";
import { isRecord } from "../../base/json.ts";
import { ruleSchema } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { tools } from "../specialists/index.ts";
import type { Tool } from "../specialists/tool.ts";

const MAX_BATCH = 100;
const TARGET_FIELDS = new Set(["target", "to", "next", "links"]);
const TEXT_FIELDS = new Set(["value", "text", "option", "key"]);
/** Fields that hold any JSON value, in which a null means null. */
const FREE_FIELDS = new Set(["result", "rows", "body", "schema"]);

function withoutNulls(value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null));
}

function asTarget(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asTarget);
  if (typeof value === "string") return /^e\d+$/.test(value) ? { ref: value } : { name: value };
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, each]) => each !== null && each !== "");
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function tidyField(name: string, value: unknown): unknown {
  if (TARGET_FIELDS.has(name)) return asTarget(value);
  if (TEXT_FIELDS.has(name) && typeof value === "number") return String(value);
  return FREE_FIELDS.has(name) ? value : withoutNulls(value);
}

/** Forgives what cannot be misread: nulls, stray fields, a bare ref, a number for text, a field's other name. */
function tidy(given: Record<string, unknown>, tool: Tool): Record<string, unknown> {
  const fields = Object.keys(tool.schema.shape).flatMap((name) => {
    const others = (tool.aliases?.[name] ?? []).filter((alias) => !(alias in tool.schema.shape));
    const value = [name, ...others].map((each) => given[each]).find((each) => each !== undefined && each !== null);
    const tidied = value === undefined ? undefined : tidyField(name, value);
    return tidied === undefined ? [] : [[name, tidied]];
  });
  return Object.fromEntries(fields);
}

const actionSchema = z.looseObject({ type: z.string() }).transform((given, context): StepAction => {
  const tool = tools.get(given.type);
  const parsed = tool?.schema.safeParse(tidy(given, tool));
  const issues = parsed
    ? (parsed.error?.issues ?? [])
    : [{ path: ["type"], message: `There is no action "${given.type}".` }];
  for (const { path, message } of issues) context.addIssue({ code: "custom", path, message });
  return { ...parsed?.data, type: given.type };
});

function tidyRule(given: unknown): unknown {
  if (!isRecord(given)) return given;
  return {
    column: given.column ?? "",
    is: given.is,
    value: given.value === null || given.value === undefined ? undefined : String(given.value),
  };
}

const flag = z.boolean().catch(false);
/** A flag that is left out takes the careful side. */
const briefSchema = z.object({
  changes: z.boolean().catch(true),
  mustNotSend: flag,
  repeats: flag,
  compares: flag,
  conditional: flag,
});

export const decisionSchema = z.object({
  brief: briefSchema.nullish().catch(undefined),
  thought: z.string().nullish(),
  plan: z.array(z.string()).nullish(),
  /** How many of the plan's steps are finished. */
  progress: z.number().nullish(),
  notes: z.string().nullish(),
  judged: z.boolean().nullish(),
  rule: z.preprocess(tidyRule, ruleSchema).nullish().catch(undefined),
  actions: z.array(actionSchema).max(MAX_BATCH),
});
export type Decision = z.infer<typeof decisionSchema>;

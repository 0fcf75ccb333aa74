import { z } from "zod";
import { isRecord } from "../../base/json.ts";
import { RAISES_DIALOGS } from "../../contract/actions.ts";
import { briefSchema } from "../../contract/recipes.ts";
import type { RunContext } from "../context.ts";
import type { JsonSchema } from "../result-schema.ts";
import { tools } from "../specialists/index.ts";
import type { Tool } from "../specialists/tool.ts";

/** Fields that any model may send, but that are worth their tokens only on these actions. */
const RARE_FIELDS: Record<string, string[]> = { timeoutMs: ["wait"], dialog: RAISES_DIALOGS, schema: [] };
const KEPT_KEYWORDS = ["type", "enum", "anyOf", "items", "properties", "required", "$ref"];
const TEXT = { type: "string" };
const TARGET = { type: "object", properties: { ref: TEXT, name: TEXT, near: TEXT } };
const BRIEF_FLAGS = Object.keys(briefSchema.shape);
const BRIEF = {
  type: "object",
  properties: Object.fromEntries(BRIEF_FLAGS.map((flag) => [flag, { type: "boolean" }])),
  required: BRIEF_FLAGS,
};

interface Entry {
  type: string;
  description: string;
  properties: Record<string, unknown>;
  required: string[];
}

/** Bounds and descriptions cost tokens and trip providers; replies are checked against the full schemas anyway. */
function lean(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(lean);
  if (!isRecord(schema)) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => KEPT_KEYWORDS.includes(keyword));
  return Object.fromEntries(
    kept.map(([keyword, value]) => {
      if (keyword !== "properties" || !isRecord(value)) return [keyword, lean(value)];
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, lean(each)]))];
    }),
  );
}

function entryOf({ type, schema }: Tool): Entry {
  const { properties = {}, required = [], description = "" } = z.toJSONSchema(schema);
  const fields = Object.entries(properties).filter(
    ([name]) => name !== "type" && (RARE_FIELDS[name]?.includes(type) ?? true),
  );
  return {
    type,
    description,
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, name === "headers" ? { type: "array", items: TEXT } : lean(field)]),
    ),
    required: required.filter((name) => fields.some(([each]) => each === name)),
  };
}

const entries = [...tools.values()].map((tool) => ({ tool, entry: entryOf(tool) }));

function signature({ type, description, properties, required }: Entry): string {
  const fields = Object.entries(properties).map(([name, field]) => {
    const choices = isRecord(field) && Array.isArray(field.enum) ? `: ${field.enum.join("|")}` : "";
    return `${name}${required.includes(name) ? "" : "?"}${choices}`;
  });
  return `${type}(${fields.join(", ")}) ${description}`;
}

export const signatureOf = (tool: Tool): string => signature(entryOf(tool));

/** Actions with the same fields share one branch. */
function branchesOf(offered: Entry[]): JsonSchema[] {
  const groups = Map.groupBy(offered, ({ properties, required }) => JSON.stringify([properties, required]));
  return [...groups.values()].map((group) => ({
    type: "object",
    properties: { type: { type: "string", enum: group.map(({ type }) => type) }, ...group[0]?.properties },
    required: ["type", ...(group[0]?.required ?? [])],
  }));
}

function withoutTargets(entry: Entry): Entry {
  const fields = Object.entries(entry.properties).filter(([, field]) => !JSON.stringify(field).includes("$ref"));
  return { ...entry, properties: Object.fromEntries(fields) };
}

export interface Vocabulary {
  lines: string;
  jsonSchema: JsonSchema;
  firstJsonSchema: JsonSchema;
}

/** The actions that this run offers: as lines for the prompt, and as the JSON Schema of a decision and of the first one. */
export function vocabularyOf(run: RunContext): Vocabulary {
  const isVision = run.request.mode === "vision";
  const offered = entries
    .filter(({ tool }) => tool.isOffered?.(run) ?? true)
    .map(({ entry }) => (isVision ? withoutTargets(entry) : entry));
  const schemaWith = (more: Record<string, unknown>): JsonSchema => ({
    type: "object",
    properties: {
      thought: TEXT,
      ...more,
      plan: { type: "array", items: TEXT },
      progress: { type: "integer" },
      notes: TEXT,
      judged: { type: "boolean" },
      rule: { type: "object", properties: { column: TEXT, is: TEXT, value: TEXT } },
      actions: { type: "array", items: { anyOf: branchesOf(offered) } },
    },
    required: ["thought", ...Object.keys(more), "actions"],
    ...(!isVision && { $defs: { Target: TARGET } }),
  });
  const lines = offered.map(signature).join("\n");
  return { lines, jsonSchema: schemaWith({}), firstJsonSchema: schemaWith({ brief: BRIEF }) };
}

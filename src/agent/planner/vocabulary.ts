import { z } from "zod";
import { isRecord } from "../../base/json.ts";
import { RAISES_DIALOGS } from "../../contract/actions.ts";
import { briefSchema } from "../../contract/recipes.ts";
import type { JsonSchema } from "../../models/schema/nodes.ts";
import { MAY_MERGE } from "../../models/types.ts";
import type { RunContext } from "../context.ts";
import { tools } from "../specialists/index.ts";
import type { Tool } from "../specialists/tool.ts";
import { systemPrompt } from "./system-prompt.ts";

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

function entryOf({ type, schema, hint }: Tool): Entry {
  const { properties = {}, required = [], description = "" } = z.toJSONSchema(schema);
  const fields = Object.entries(properties).filter(
    ([name]) => name !== "type" && (RARE_FIELDS[name]?.includes(type) ?? true),
  );
  return {
    type,
    description: hint ?? description,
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
  return `${type}(${fields.join(", ")}) ${description}`.trim();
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

/** What some actions cannot do without. */
interface Available {
  hasPicture: boolean;
  hasFiles: boolean;
}

export interface Vocabulary {
  system: string;
  jsonSchema: JsonSchema;
}

/** The instructions and the JSON Schema of the next decision, with just the actions that can be of use in it. */
export function vocabularyOf(run: RunContext, { hasPicture, hasFiles }: Available): Vocabulary {
  const isVision = run.request.mode === "vision";
  const asksBrief = !run.trace.brief && !run.trace.steps.some(({ by }) => by === "model");
  const available = { picture: hasPicture, files: hasFiles };
  const offered = entries
    .filter(({ tool }) => tool.isOffered?.(run) ?? true)
    .filter(({ tool: { traits } }) => !traits.needs || available[traits.needs])
    .map(({ entry }) => (isVision ? withoutTargets(entry) : entry));
  const jsonSchema = {
    type: "object",
    properties: {
      thought: TEXT,
      ...(asksBrief ? { brief: BRIEF } : { progress: { type: "integer" } }),
      plan: { type: "array", items: TEXT },
      notes: TEXT,
      judged: { type: "boolean" },
      rule: { type: "object", properties: { column: TEXT, is: TEXT, value: TEXT } },
      actions: { type: "array", items: { anyOf: branchesOf(offered), [MAY_MERGE]: true } },
    },
    required: ["thought", ...(asksBrief ? ["brief"] : []), "actions"],
    ...(!isVision && { $defs: { Target: TARGET } }),
  };
  return { system: systemPrompt(offered.map(signature).join("\n"), { isVision, asksBrief }), jsonSchema };
}

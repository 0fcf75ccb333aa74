import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { actionSchema } from "../../contract/actions.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

const COMMON_FIELDS = ["type", "timeoutMs", "dialog"];
const BOUNDS = ["minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems", "additionalProperties"];

/** The vocabulary in a line an action: `fill(target, value): Replace a field's value.` */
export const actionGuide = actionSchema.options
  .map(({ shape, description }) => {
    const fields = Object.entries<z.ZodType>(shape)
      .filter(([name]) => !COMMON_FIELDS.includes(name))
      .map(([name, field]) => (field instanceof z.ZodOptional ? `${name}?` : name));
    return `${shape.type.value}(${fields.join(", ")}): ${description}`;
  })
  .join("\n");

/** A schema written out in place, without its bounds: the server checks those, and they would cost tokens. */
export function leanSchema(schema: z.ZodType): Tool["inputSchema"] {
  const { $defs = {}, $schema: _, ...root } = z.toJSONSchema(schema, { io: "input" });
  const lean = JSON.stringify(root, (key, value: JsonSchema | undefined) => {
    if (BOUNDS.includes(key)) return undefined;
    return value?.$ref ? $defs[value.$ref.replace("#/$defs/", "")] : value;
  });
  return JSON.parse(lean);
}

/** One object with every action's fields, which costs far fewer tokens than their union. */
export const flatActionSchema = z.looseObject({
  ...Object.fromEntries(
    actionSchema.options.flatMap(({ shape }) =>
      Object.entries<z.ZodType>(shape).map(([name, field]) => [name, field.optional()]),
    ),
  ),
  to: z.looseObject({ ref: z.string().optional(), name: z.string().optional() }).optional().describe("A target."),
  type: z.enum(actionSchema.options.map(({ shape }) => shape.type.value)),
});

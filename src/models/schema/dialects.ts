import { MAY_MERGE } from "../types.ts";
import {
  alternativesOf,
  asSchema,
  choicesOf,
  definitionsOf,
  type JsonSchema,
  listOf,
  referredName,
  schemasIn,
  typesOf,
  valuesOf,
} from "./nodes.ts";

/** What a provider's constrained decoding can take. Bounds, patterns and formats never go: replies are checked here. */
export interface Dialect {
  /** Every property must be required, so an optional one becomes nullable. */
  requiresAll: boolean;
  /** "Any value" and "any keys" cannot be said, so such a value travels as JSON in a string. */
  closedOnly: boolean;
}

/** The one key of an object that stands for the JSON written in it. */
export const JSON_TEXT = "jsonText";

const AS_JSON_TEXT: JsonSchema = {
  type: "object",
  properties: { [JSON_TEXT]: { type: "string", description: "An object or array, written as JSON." } },
  required: [JSON_TEXT],
  additionalProperties: false,
};
const ANY_VALUE: JsonSchema = {
  anyOf: [{ type: "string" }, { type: "number" }, { type: "boolean" }, { type: "null" }, AS_JSON_TEXT],
};

function anyOf(choices: JsonSchema[]): JsonSchema {
  const flat = choices.flatMap((choice) => (choice.anyOf ? choicesOf(choice) : [choice]));
  return flat.length === 1 ? asSchema(flat[0]) : { anyOf: flat };
}

/** One object that allows what any of these does. A field that they all fix to some texts takes all of those. */
function merged(objects: JsonSchema[]): JsonSchema {
  const forms = Map.groupBy(
    objects.flatMap(({ properties }) => schemasIn(properties)),
    ([name]) => name,
  );
  const properties = [...forms].map(([name, all]) => {
    const nodes = [...new Map(all.map(([, node]) => [JSON.stringify(node), node])).values()];
    const isFixed = nodes.every((node) => valuesOf(node).length > 0);
    return [name, isFixed ? { type: "string", enum: [...new Set(nodes.flatMap(valuesOf))] } : anyOf(nodes)];
  });
  const required = [...forms.keys()].filter((name) => objects.every((each) => listOf(each.required).includes(name)));
  return { type: "object", properties: Object.fromEntries(properties), required };
}

/** Rewrites a schema in the few keywords that every provider knows. */
export function inDialect(root: JsonSchema, { requiresAll, closedOnly }: Dialect): JsonSchema {
  const definitions = definitionsOf(root);

  function nullable(node: JsonSchema): JsonSchema {
    const converted = convert(node);
    if (alternativesOf(converted, {}).some(({ type }) => type === "null")) return converted;
    return { ...anyOf([converted, { type: "null" }]), ...(converted.anyOf ? describe(node) : {}) };
  }

  function convertObject(node: JsonSchema): JsonSchema {
    const properties = schemasIn(node.properties);
    if (properties.length === 0 && closedOnly) return AS_JSON_TEXT;
    if (properties.length === 0) {
      return { type: "object", additionalProperties: convert(asSchema(node.additionalProperties)) };
    }
    const isRequired = (name: string): boolean => listOf(node.required).includes(name);
    const converted = properties.map(([name, property]) => [
      name,
      requiresAll && !isRequired(name) ? nullable(property) : convert(property),
    ]);
    const required = properties.map(([name]) => name).filter((name) => requiresAll || isRequired(name));
    return {
      type: "object",
      properties: Object.fromEntries(converted),
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    };
  }

  function convertAs(type: string, node: JsonSchema): JsonSchema {
    if (type === "object") return convertObject(node);
    if (type === "array") return { type, items: convert(node.prefixItems ? {} : asSchema(node.items)) };
    const values = valuesOf(node).filter((value) => typeof value === (type === "integer" ? "number" : type));
    return values.length > 0 && type !== "boolean" ? { type, enum: values } : { type };
  }

  function convert(node: JsonSchema): JsonSchema {
    const name = referredName(node);
    if (definitions.some(([defined]) => defined === name)) return { $ref: `#/$defs/${name}` };
    // Where every field is required, a merged object would cost a null for each of the others' fields.
    if (node[MAY_MERGE] && !requiresAll) return convert(merged(choicesOf(node)));
    const choices = node.properties ? [] : choicesOf(node).map(convert);
    const forms = choices.length > 0 ? choices : typesOf(node).map((type) => convertAs(type, node));
    const open = closedOnly ? ANY_VALUE : {};
    return { ...(forms.length > 0 ? anyOf(forms) : open), ...describe(node) };
  }

  const $defs = Object.fromEntries(definitions.map(([name, node]) => [name, convert(node)]));
  return { ...convert(root), ...(definitions.length > 0 && { $defs }) };
}

const describe = ({ description }: JsonSchema): JsonSchema => (description ? { description } : {});

import { isRecord } from "../../base/json.ts";
import { JSON_TEXT } from "./dialects.ts";
import { alternativesOf, asSchema, type JsonSchema, listOf, schemasIn, typesOf, valuesOf } from "./nodes.ts";

/** Whether an object's fixed fields, such as an action's `type`, agree with this alternative. */
function agrees(value: Record<string, unknown>, node: JsonSchema): boolean {
  return schemasIn(node.properties).every(([name, property]) => {
    const allowed = valuesOf(property);
    return allowed.length === 0 || value[name] == null || allowed.includes(value[name]);
  });
}

/** Undoes what a dialect asked of the model: drops nulls that stand for absent fields, and opens JSON in strings. */
export function restore(reply: unknown, root: JsonSchema): unknown {
  const alternatives = (nodes: unknown[]): JsonSchema[] =>
    nodes.flatMap((node) => alternativesOf(asSchema(node), root));

  function walk(value: unknown, nodes: JsonSchema[]): unknown {
    if (Array.isArray(value)) {
      const items = alternatives(nodes.flatMap((node) => node.items ?? []));
      return value.map((item) => walk(item, items));
    }
    if (!isRecord(value)) return value;
    const shaped = nodes.filter((node) => schemasIn(node.properties).length > 0);
    if (shaped.length === 0) {
      const text = value[JSON_TEXT];
      return typeof text === "string" && Object.keys(value).length === 1 ? JSON.parse(text) : value;
    }
    const agreeing = shaped.filter((node) => agrees(value, node));
    const owners = agreeing.length > 0 ? agreeing : shaped;
    const fields = Object.entries(value).flatMap(([name, field]) => {
      const declared = alternatives(owners.flatMap((owner) => asSchema(owner.properties)[name] ?? []));
      if (field !== null) return [[name, walk(field, declared)]];
      const isRequired = owners.some((owner) => listOf(owner.required).includes(name));
      const isMeant = declared.map(typesOf).some((types) => types.includes("null") || (isRequired && !types.length));
      return isMeant ? [[name, null]] : [];
    });
    return Object.fromEntries(fields);
  }

  return walk(reply, alternatives([root]));
}

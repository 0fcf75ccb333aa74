import {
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

function shapeAs(type: string, node: JsonSchema): string {
  if (type === "array") return `[${shape(asSchema(node.items))}, ...]`;
  if (type !== "object" || !node.properties) return type;
  const fields = schemasIn(node.properties).map(
    ([name, property]) => `${name}${listOf(node.required).includes(name) ? "" : "?"}: ${shape(property)}`,
  );
  return `{${fields.join(", ")}}`;
}

function shape(node: JsonSchema): string {
  const forms = [
    [referredName(node) ?? []].flat(),
    valuesOf(node).map((value) => JSON.stringify(value)),
    node.properties ? [] : choicesOf(node).map(shape),
    typesOf(node).map((type) => shapeAs(type, node)),
  ].find((found) => found.length > 0);
  return `${forms?.join("|") ?? "any"}${node.description ? ` (${node.description})` : ""}`;
}

/** A schema in few tokens, for a model that is not shown the schema itself. */
export function outline(root: JsonSchema): string {
  const definitions = definitionsOf(root).map(([name, node]) => `${name} = ${shape(node)}`);
  return ["Reply with one JSON object of this shape (? marks optional):", shape(root), ...definitions].join("\n");
}

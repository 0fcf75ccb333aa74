import { isRecord } from "../../base/json.ts";

export type JsonSchema = Record<string, unknown>;

/** `true`, and whatever else is no schema, allows anything. */
export const asSchema = (value: unknown): JsonSchema => (isRecord(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const choicesOf = (node: JsonSchema): JsonSchema[] => listOf(node.anyOf ?? node.oneOf).map(asSchema);
export const valuesOf = (node: JsonSchema): unknown[] => ("const" in node ? [node.const] : listOf(node.enum));

export const schemasIn = (table: unknown): [string, JsonSchema][] =>
  Object.entries(asSchema(table)).map(([name, node]) => [name, asSchema(node)]);
export const definitionsOf = (root: JsonSchema): [string, JsonSchema][] => schemasIn(root.$defs ?? root.definitions);
export const referredName = (node: JsonSchema): string | undefined =>
  String(node.$ref).match(/^#\/(?:\$defs|definitions)\/([^/]+)$/)?.[1];

/** The JSON types that a node states or implies. Empty if it leaves them open. */
export function typesOf(node: JsonSchema): string[] {
  if (node.type) return [node.type].flat().map(String);
  if (node.properties) return ["object"];
  if (node.items) return ["array"];
  return [...new Set(valuesOf(node).map((value) => (value === null ? "null" : typeof value)))];
}

/** The plain alternatives behind a node's references and choices. */
export function alternativesOf(node: JsonSchema, root: JsonSchema, seen = new Set<JsonSchema>()): JsonSchema[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const referred = definitionsOf(root).find(([name]) => name === referredName(node))?.[1];
  const choices = node.properties ? [] : choicesOf(node);
  const next = referred ? [referred] : choices;
  return next.length > 0 ? next.flatMap((choice) => alternativesOf(choice, root, seen)) : [node];
}

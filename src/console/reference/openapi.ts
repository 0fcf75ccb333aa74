/** The parts of an OpenAPI document that the reference shows. */

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  example?: unknown;
}

export type Content = Record<string, { schema?: Schema; example?: unknown }>;

export interface Operation {
  tags?: string[];
  summary?: string;
  description?: string;
  security?: unknown[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: { content: Content };
  responses?: Record<string, { description: string; content?: Content }>;
}

export interface OpenApi {
  info: { title: string; version: string; description?: string };
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

export interface Endpoint extends Operation {
  method: string;
  path: string;
  anchor: string;
}

export const nameOf = (ref: string): string => ref.slice(ref.lastIndexOf("/") + 1);

export function resolved(document: OpenApi, schema: Schema): Schema {
  return (schema.$ref && document.components.schemas[nameOf(schema.$ref)]) || schema;
}

export function endpointsByTag({ paths }: OpenApi): [tag: string, endpoints: Endpoint[]][] {
  const endpoints = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      anchor: `${method}${path}`.replace(/\W+/g, "-"),
    })),
  );
  return [
    ...Map.groupBy(endpoints, ({ tags }) => (tags?.[0] ?? "other").replace(/^./, (first) => first.toUpperCase())),
  ];
}

export function curlOf(document: OpenApi, { method, path, security, requestBody }: Endpoint): string {
  const json = requestBody?.content["application/json"];
  const example = json?.example ?? (json?.schema && resolved(document, json.schema).example);
  const address = location.origin + path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  const lines = [
    `curl${method === "GET" ? "" : ` -X ${method}`} "${address}"`,
    security?.length !== 0 && '-H "Authorization: Bearer $LEGWORK_API_KEY"',
    example && `--json '${JSON.stringify(example, null, 2).replaceAll("'", "'\\''").replaceAll("\n", "\n  ")}'`,
    requestBody && !json && (requestBody.content["multipart/form-data"] ? "-F file=@FILE" : "--data-binary @FILE"),
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

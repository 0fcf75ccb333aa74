import type { ReactNode } from "react";
import { Caption, Code } from "../ui/layout.tsx";
import { curlOf, type Endpoint, type OpenApi, resolved, type Schema } from "./openapi.ts";
import { Fields, Prose, TypeName } from "./schema.tsx";

const METHOD_COLOURS: Record<string, string> = { GET: "text-busy", POST: "text-good", DELETE: "text-bad" };

export const Method = ({ name }: { name: string }): ReactNode => (
  <span className={`font-mono font-semibold ${METHOD_COLOURS[name] ?? "text-warn"}`}>{name}</span>
);

function parametersOf({ parameters = [] }: Endpoint, place: string): Schema | undefined {
  const here = parameters.filter((parameter) => parameter.in === place);
  if (here.length === 0) return undefined;
  return {
    properties: Object.fromEntries(here.map(({ name, schema, description }) => [name, { description, ...schema }])),
    required: here.filter(({ required }) => required).map(({ name }) => name),
  };
}

function Responses({ responses = {} }: Pick<Endpoint, "responses">): ReactNode {
  return Object.entries(responses).map(([status, { description, content = {} }]) => {
    const schema = content["application/json"]?.schema;
    const entry = schema?.properties?.nextCursor && schema.properties.data;
    return (
      <div key={status} className="flex gap-3 text-[13px]">
        <b className={`font-mono font-semibold ${status < "300" ? "text-good" : "text-muted"}`}>{status}</b>
        <Prose text={description} />
        {schema && status < "300" && (
          <span className="ml-auto shrink-0 font-mono text-muted text-xs leading-5">
            <TypeName schema={entry ?? schema} />
          </span>
        )}
      </div>
    );
  });
}

export function EndpointSection({ document, endpoint }: { document: OpenApi; endpoint: Endpoint }): ReactNode {
  const bodies = Object.entries(endpoint.requestBody?.content ?? {}).map(
    ([type, { schema }]) => [`Body · ${type}`, schema && resolved(document, schema)] as const,
  );
  const groups = [
    ["Query", parametersOf(endpoint, "query")],
    ["Headers", parametersOf(endpoint, "header")],
    ...bodies,
  ] as const;
  return (
    <div className="grid items-start gap-x-8 gap-y-4 xl:grid-cols-2">
      <div className="grid min-w-0 gap-2">
        <Prose text={endpoint.description} />
        {groups.map(
          ([title, schema]) =>
            schema && (
              <div key={title} className="mt-2 grid gap-2">
                <Caption>{title}</Caption>
                <Fields schema={schema} />
              </div>
            ),
        )}
      </div>
      <div className="grid min-w-0 gap-2 xl:sticky xl:top-6">
        <Code value={curlOf(document, endpoint)} />
        <Responses responses={endpoint.responses} />
      </div>
    </div>
  );
}

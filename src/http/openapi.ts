import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { failureSchema } from "../contract/errors.ts";
import { API_ROOT } from "../contract/paths.ts";
import type { Audience } from "./auth.ts";

type Content = NonNullable<NonNullable<RouteConfig["request"]>["body"]>["content"];

/** What the OpenAPI document says of a route. */
export interface RouteFacts<Path extends string = string> {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Under /api/v1, with parameters as `{id}`. */
  path: Path;
  /** The operation's id, such as `createRun`. */
  name: string;
  summary: string;
  description?: string;
  query?: z.ZodObject;
  /** A JSON body. */
  body?: z.ZodType;
  /** Bodies of other types, which the handler reads itself. */
  accepts?: Content;
  answer?: z.ZodType;
  /** 200 unless given. With several, each says when it comes, and the first is the default. */
  status?: 201 | 202 | [status: 200 | 201 | 202 | 204, when: string][];
  /** Media types, other than JSON, of a Response that the handler makes itself. */
  produces?: string[];
  /** Whether it honours `Idempotency-Key`; the handler does so through `once`. */
  idempotent?: boolean;
}

export const BINARY = { type: "string", format: "binary" } as const;

const errorSchema = z
  .object({ error: z.object({ ...failureSchema.shape, requestId: z.string().describe("Also in the server's log.") }) })
  .meta({ id: "Error" });

const AUDIENCES: Record<Audience | "anyone", string> = {
  anyone: "Needs no credential.",
  link: "Takes an API key, a session token or a signed URL.",
  token: "Takes an API key or a session token.",
  paired: "Takes an API key, or the token of an extension's session.",
  key: "Takes an API key.",
  operator: "Takes the operator's key.",
  extension: "Takes a paired extension's credential.",
};

const idempotencyHeader = z.object({
  "Idempotency-Key": z.string().max(255).optional().describe("For 24 hours, a repeat returns what the first made."),
});

const json = (schema: z.ZodType | undefined): Content => (schema ? { "application/json": { schema } } : {});

function answersOf({ status = [[200, "Done."]], answer, produces = [] }: RouteFacts): RouteConfig["responses"] {
  const content = { ...json(answer), ...Object.fromEntries(produces.map((type) => [type, { schema: BINARY }])) };
  const statuses: [number, string][] = Array.isArray(status)
    ? status
    : [[status, status === 201 ? "Created." : "Accepted."]];
  return Object.fromEntries(
    statuses.map(([code, description]) => [code, { description, ...(code !== 204 && { content }) }]),
  );
}

export function describeRoute(facts: RouteFacts, audience: Audience | "anyone"): RouteConfig {
  const { method, path, summary, query, body, accepts } = facts;
  const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string().min(1)]);
  const content = { ...json(body), ...accepts };
  const failure = (description: string): RouteConfig["responses"][string] => ({
    description,
    content: json(errorSchema),
  });
  return {
    method,
    path: API_ROOT + path,
    operationId: facts.name,
    tags: [path.split("/")[1]?.replace(/^run$/, "runs") ?? ""],
    summary,
    description: [facts.description, AUDIENCES[audience]].filter(Boolean).join(" "),
    security: audience === "anyone" ? [] : [{ bearer: [] }, ...(audience === "link" ? [{ signature: [] }] : [])],
    request: {
      params: z.object(Object.fromEntries(names)),
      query,
      headers: facts.idempotent ? idempotencyHeader : undefined,
      body: Object.keys(content).length > 0 ? { content, required: !body?.safeParse({}).success } : undefined,
    },
    responses: {
      ...answersOf(facts),
      "4XX": failure("The request is wrong, not allowed or too much for now; `error.code` says which."),
      "503": failure("Chrome, the database or the disk is failing, or the server is stopping."),
    },
  };
}

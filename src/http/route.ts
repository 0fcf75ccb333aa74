import type { z } from "zod";
import { canonical } from "../base/canonical.ts";
import { invalid, LegworkError } from "../base/errors.ts";
import { LARGE_BYTES } from "../base/pace.ts";
import { API_ROOT } from "../contract/paths.ts";
import type { SaveAnswer } from "../runs/tenants/idempotency.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { type Audience, authenticate } from "./auth.ts";
import type { Api, Exchange } from "./env.ts";
import { readJson, validate } from "./input.ts";
import { describeRoute, type RouteFacts } from "./openapi.ts";
import { noteIgnoredParameters } from "./query.ts";
import { tenantOf } from "./traffic.ts";

const MAX_IDEMPOTENCY_KEY = 255;
const JSON_TYPE = { "Content-Type": "application/json" };

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** A request that has passed its route's checks. */
export interface Call<Param extends string = never, Query = unknown, Body = unknown> {
  c: Exchange;
  principal: Principal;
  param(name: Param): string;
  query: Query;
  body: Body;
  /** Signs a path for whoever is asking. */
  sign(path: string): string;
  /** Honours `Idempotency-Key`. `request` stands for the body, where the handler has read that itself. */
  once<Made>(make: (saveAnswer?: SaveAnswer<Made>) => Promise<Made>, request?: unknown): Promise<Made>;
}

interface Route<Path extends string, Query extends z.ZodObject, Body extends z.ZodType, Answer>
  extends RouteFacts<Path> {
  audience: Audience;
  query?: Query;
  /** Parsed for the handler, unless the route also `accepts` other types. */
  body?: Body;
  answer?: z.ZodType<Answer>;
}

/** A large answer goes out only as fast as it is read. */
export function sendJson(c: Exchange, answer: unknown, status: 200 | 201 | 202 | 204 = 200): Response {
  const text = JSON.stringify(answer);
  if (text.length < LARGE_BYTES || c.req.method === "HEAD") return c.newResponse(text, status, JSON_TYPE);
  // Any other request has had its effect by now.
  const terms = { mayRefuse: c.req.method === "GET", left: c.req.raw.signal };
  return c.newResponse(c.var.traffic.outbox.answer(tenantOf(c), text, terms), status, JSON_TYPE);
}

/** Declares a route once: its entry in the OpenAPI document, its checks and its handler. */
export function route<Path extends string, Query extends z.ZodObject, Body extends z.ZodType, Answer = never>(
  { app, services }: Api,
  spec: Route<Path, Query, Body, Answer>,
  handle: (call: Call<ParamsOf<Path>, z.output<Query>, z.output<Body>>) => Promise<NoInfer<Answer> | Response>,
): void {
  app.openAPIRegistry.registerPath(describeRoute(spec, spec.audience));
  const status = Array.isArray(spec.status) ? spec.status[0]?.[0] : spec.status;

  app.on(spec.method, API_ROOT + spec.path.replace(/\{(\w+)\}/g, ":$1"), async (c) => {
    const principal = await authenticate(c, services, spec.audience);
    if (spec.idempotent && services.stopping.aborted) {
      throw new LegworkError("unavailable", "The server is stopping. Try again shortly.");
    }
    noteIgnoredParameters(c, spec.query, services.context.log);
    // A schema that is absent leaves its type parameter unconstrained, so handlers cannot use these blanks.
    const query = (spec.query ? validate(spec.query, c.req.query()) : {}) as z.output<Query>;
    const body = (spec.body && !spec.accepts ? validate(spec.body, await readJson(c)) : undefined) as z.output<Body>;
    // Bun would cut off an answer that is silent for ten seconds, and most of these wait on a browser.
    c.env.timeout(c.req.raw, 0);

    const answer = await handle({
      c,
      principal,
      param: (name) => c.req.param(name) ?? "",
      query,
      body,
      sign: (path) => services.access.signPath(principal, path),
      async once(make, request = body) {
        const key = c.req.header("idempotency-key");
        if (!key) return make();
        if (key.length > MAX_IDEMPOTENCY_KEY)
          throw invalid("Idempotency-Key", `Keep it to ${MAX_IDEMPOTENCY_KEY} characters.`);
        const { made, replayed } = await services.once(
          { principal, key, request: c.req.path + canonical(request) },
          make,
        );
        if (replayed) c.header("Idempotent-Replayed", "true");
        return made;
      },
    });
    return answer instanceof Response ? answer : sendJson(c, answer, status);
  });
}

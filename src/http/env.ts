import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Services } from "../services/services.ts";

export interface Env {
  Bindings: Bun.Server<undefined>;
  Variables: { requestId: string };
}

export type Exchange = Context<Env>;

/** What a file of routes is handed. */
export interface Api {
  app: OpenAPIHono<Env>;
  services: Services;
}

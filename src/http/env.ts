import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Wire, WireListener } from "../runs/sessions/wires.ts";
import type { Services } from "../services/services.ts";
import type { Traffic } from "./traffic.ts";

/** What a WebSocket brings to the server's handlers. */
export interface SocketData {
  open(wire: Wire): WireListener;
  listener?: WireListener;
}

export interface Env {
  Bindings: Bun.Server<SocketData>;
  Variables: {
    requestId: string;
    /** Set once the request is authenticated. */
    tenantId?: string;
    traffic: Traffic;
    /** Disposed of when the answer begins. */
    held: DisposableStack;
  };
}

export type Exchange = Context<Env>;

/** What a file of routes is handed. */
export interface Api {
  app: OpenAPIHono<Env>;
  services: Services;
}

import type { Context, Handler } from "hono";
import type { Services } from "../../services/services.ts";
import type { McpEndpoint } from "./endpoint.ts";

interface Api {
  fetch(request: Request, env: Context["env"]): Response | Promise<Response>;
}

/** The handler of /mcp. The SDK loads on first use; its tools call `api` in process, with the caller's own key. */
export function mcpRoute(api: Api, services: Services): Handler {
  let endpoint: Promise<McpEndpoint> | undefined;
  return async (c) => {
    const { env } = c;
    endpoint ??= import("./endpoint.ts").then(({ createMcpEndpoint }) =>
      createMcpEndpoint(async (url, init) => api.fetch(new Request(url, init), env), services),
    );
    const key = c.req.header("authorization")?.replace(/^bearer\s+/i, "") ?? "";
    return (await endpoint)(c.req.raw, key);
  };
}

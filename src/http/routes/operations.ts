import { healthSchema } from "../../contract/health.ts";
import { API_ROOT } from "../../contract/paths.ts";
import { authenticate } from "../auth.ts";
import type { Api } from "../env.ts";
import { describeRoute } from "../openapi.ts";

export function addOperationRoutes({ app, services }: Api): void {
  const config = describeRoute(
    { method: "get", path: "/health", name: "getHealth", summary: "Check the server", answer: healthSchema },
    "anyone",
  );
  const down = { description: "The status is `down`.", content: { "application/json": { schema: healthSchema } } };
  app.openAPIRegistry.registerPath({ ...config, responses: { ...config.responses, 503: down } });
  app.get(`${API_ROOT}/health`, async (c) => {
    const health = await services.health();
    return c.json(health, health.status === "down" ? 503 : 200);
  });

  app.get("/metrics", async (c) => {
    await authenticate(c, services, "key");
    return c.body(await services.metrics.report(), 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  });
}

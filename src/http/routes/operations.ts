import { healthSchema } from "../../contract/health.ts";
import { pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import {
  auditEntrySchema,
  auditFilterSchema,
  pausedWorkSchema,
  resumeRequestSchema,
  workCountsSchema,
} from "../../contract/operations.ts";
import { API_ROOT } from "../../contract/paths.ts";
import { authenticate } from "../auth.ts";
import type { Api } from "../env.ts";
import { describeRoute } from "../openapi.ts";
import { route } from "../route.ts";

function addOperatorRoutes(api: Api): void {
  const { audit, operator } = api.services;

  route(
    api,
    {
      method: "get",
      path: "/audit",
      name: "listAudit",
      summary: "Read the audit trail, newest first",
      description: "The operator reads every tenant's entries, and a tenant its own.",
      audience: "key",
      query: pageQuerySchema().extend(auditFilterSchema.shape),
      answer: pageSchema(auditEntrySchema),
    },
    ({ principal, query }) => audit.list(principal, query),
  );

  route(
    api,
    {
      method: "get",
      path: "/restore",
      name: "listPausedByRestore",
      summary: "List the runs, jobs and schedules that a restore has paused",
      audience: "operator",
      answer: pageSchema(pausedWorkSchema),
    },
    async () => ({ data: await operator.pausedByRestore(), nextCursor: null }),
  );

  route(
    api,
    {
      method: "post",
      path: "/restore/resume",
      name: "resumeAfterRestore",
      summary: "Resume what a restore has paused",
      description:
        "All of it, unless narrowed. What was done after the backup was made is done again, so check the sites first.",
      audience: "operator",
      body: resumeRequestSchema,
      answer: workCountsSchema,
    },
    ({ body }) => operator.resume(body),
  );
}

export function addOperationRoutes({ app, services }: Api): void {
  addOperatorRoutes({ app, services });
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
    const principal = await authenticate(c, services, "key");
    return c.body(await services.metrics.report(principal), 200, {
      "Content-Type": "text/plain; version=0.0.4; charset=utf-8",
    });
  });
}

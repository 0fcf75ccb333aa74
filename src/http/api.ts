import { OpenAPIHono } from "@hono/zod-openapi";
import { cors } from "hono/cors";
import { requestId } from "hono/request-id";
import { routePath } from "hono/route";
import { version } from "../../package.json";
import { LegworkError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { isExtensionOrigin } from "../contract/pairings.ts";
import type { Services } from "../services/services.ts";
import { authenticate } from "./auth.ts";
import { consoleRoutes } from "./console.ts";
import type { Env } from "./env.ts";
import { answerError } from "./errors.ts";
import { mcpRoute } from "./mcp/route.ts";
import { IGNORED_HEADER } from "./query.ts";
import { addExtensionRoutes } from "./routes/extension.ts";
import { addFileRoutes } from "./routes/files.ts";
import { addJobRoutes } from "./routes/jobs.ts";
import { addKeyWorkRoutes } from "./routes/key-work.ts";
import { addKeyRoutes } from "./routes/keys.ts";
import { addLiveRoutes } from "./routes/live.ts";
import { addOperationRoutes } from "./routes/operations.ts";
import { addRecipeRoutes } from "./routes/recipes.ts";
import { addRecordingRoutes } from "./routes/recordings.ts";
import { addRunRoutes } from "./routes/runs.ts";
import { addScheduleRoutes } from "./routes/schedules.ts";
import { addSessionRoutes } from "./routes/sessions.ts";
import { addSocketRoutes } from "./routes/sockets.ts";
import { addTenantRoutes } from "./routes/tenants.ts";
import { createTraffic } from "./traffic.ts";

const PREFLIGHT_SECONDS = 3600;
const ROUTES = [
  addRunRoutes,
  addJobRoutes,
  addScheduleRoutes,
  addSessionRoutes,
  addFileRoutes,
  addLiveRoutes,
  addSocketRoutes,
  addExtensionRoutes,
  addRecordingRoutes,
  addRecipeRoutes,
  addTenantRoutes,
  addKeyRoutes,
  addKeyWorkRoutes,
  addOperationRoutes,
];

function addDocument(app: OpenAPIHono<Env>): void {
  const { openAPIRegistry: registry } = app;
  registry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
    description: "An API key, or a session's token.",
  });
  registry.registerComponent("securitySchemes", "signature", {
    type: "apiKey",
    in: "query",
    name: "signature",
    description: "Comes with a file's `url` and a run's `eventsUrl`, and lasts at least an hour.",
  });
  const description = "Post a task in plain language; a real Chrome does it, and you get a checked result.";
  let document: object | undefined;
  app.get("/openapi.json", (c) => {
    document ??= app.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "Legwork", version, description } });
    return c.json(document);
  });
}

/** Every door of the server: the API, its document, metrics, MCP and the console. */
export function createApi(services: Services, sampleSite?: string): OpenAPIHono<Env> {
  const { settings, log } = services.context;
  const app = new OpenAPIHono<Env>();

  app.use(requestId({ generator: () => newId("req"), limitLength: 100 }));
  const traffic = createTraffic();
  app.use(async (c, next) => {
    const began = performance.now();
    using held = new DisposableStack();
    c.set("held", held);
    c.set("traffic", traffic);
    await next();
    const labels = { method: c.req.method, route: routePath(c), status: c.res.status };
    services.metrics.countRequest(labels, (performance.now() - began) / 1000);
    log.debug(
      { tenantId: c.get("tenantId"), requestId: c.get("requestId") },
      "%s %s: %d",
      labels.method,
      c.req.path,
      labels.status,
    );
  });
  // So that the extension needs no leave to read every site. It still needs its credential.
  const forExtension = cors({ origin: (origin) => origin, exposeHeaders: ["Retry-After"], maxAge: PREFLIGHT_SECONDS });
  app.use((c, next) => (isExtensionOrigin(c.req.header("origin") ?? "") ? forExtension(c, next) : next()));
  if (settings.CORS_ORIGINS.length > 0) {
    const origin = settings.CORS_ORIGINS.includes("*") ? "*" : settings.CORS_ORIGINS;
    app.use(cors({ origin, exposeHeaders: ["Retry-After", "X-Request-Id", "Content-Disposition", IGNORED_HEADER] }));
  }

  for (const addRoutes of ROUTES) addRoutes({ app, services });
  addDocument(app);
  app.use("/mcp", async (c, next) => {
    await authenticate(c, services, "key");
    c.env.timeout(c.req.raw, 0);
    await next();
  });
  app.all("/mcp", mcpRoute(app, services));
  app.route("/", consoleRoutes(sampleSite));

  app.onError((error, c) => answerError(c, error, log));
  app.notFound((c) => {
    const message = `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}. See /docs for those there are.`;
    return answerError(c, new LegworkError("not_found", message), log);
  });
  return app;
}

import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import { profileSchema } from "../../contract/sessions.ts";
import { tenantSchema, usageQuerySchema, usageReportSchema } from "../../contract/tenants.ts";
import { reportUsage } from "../../runs/tenants/usage.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";

export function addTenantRoutes(api: Api): void {
  const { tenants, profiles, context } = api.services;

  route(
    api,
    {
      method: "get",
      path: "/tenant",
      name: "getTenant",
      summary: "Whose key this is, and its webhook secret",
      audience: "key",
      answer: tenantSchema,
    },
    ({ principal }) => tenants.describe(principal.tenantId),
  );

  route(
    api,
    {
      method: "get",
      path: "/usage",
      name: "getUsage",
      summary: "Runs, model calls, tokens and cost, by day and model",
      audience: "key",
      query: usageQuerySchema,
      answer: usageReportSchema,
    },
    ({ principal, query }) => reportUsage(context, principal.tenantId, query.days),
  );

  route(
    api,
    {
      method: "get",
      path: "/profiles",
      name: "listProfiles",
      summary: "List saved logins, by name",
      audience: "key",
      query: pageQuerySchema(),
      answer: pageSchema(profileSchema),
    },
    ({ principal, query }) => profiles.list(principal.tenantId, query),
  );

  route(
    api,
    {
      method: "get",
      path: "/profiles/{name}",
      name: "getProfile",
      summary: "Get a saved login, without its cookies",
      audience: "key",
      answer: profileSchema,
    },
    ({ principal, param }) => profiles.get(principal.tenantId, param("name")),
  );

  route(
    api,
    {
      method: "delete",
      path: "/profiles/{name}",
      name: "deleteProfile",
      summary: "Delete a saved login",
      description: "409 while it is in use.",
      audience: "key",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await context.store.disk.makeRoomToDelete();
      await profiles.remove(principal.tenantId, param("name"));
      return deleted(param("name"));
    },
  );
}

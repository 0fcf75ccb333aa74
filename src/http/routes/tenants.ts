import { z } from "zod";
import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import { profileSchema } from "../../contract/sessions.ts";
import {
  keyRequestSchema,
  keySchema,
  type NewKey,
  newKeySchema,
  tenantSchema,
  usageReportSchema,
} from "../../contract/tenants.ts";
import { reportUsage } from "../../runs/tenants/usage.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";

export function addTenantRoutes(api: Api): void {
  const { tenants, profiles, context } = api.services;

  route(
    api,
    {
      method: "post",
      path: "/keys",
      name: "createKey",
      summary: "Make a tenant, with its API key",
      audience: "operator",
      idempotent: true,
      body: keyRequestSchema,
      answer: newKeySchema,
      status: 201,
    },
    ({ body, once }) => once<NewKey>((receipt) => tenants.create(body.name, receipt)),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys",
      name: "listKeys",
      summary: "List tenants' keys, newest first",
      audience: "operator",
      query: pageQuerySchema(),
      answer: pageSchema(keySchema),
    },
    ({ query }) => tenants.list(query),
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}",
      name: "revokeKey",
      summary: "Revoke a key",
      description: "Ends the tenant's sessions, tokens and links, and stops its work.",
      audience: "operator",
      answer: deletedSchema,
    },
    async ({ param }) => {
      await tenants.revoke(param("id"));
      return deleted(param("id"));
    },
  );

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
      summary: "Model calls and tokens, by day and model",
      audience: "key",
      query: z.object({ days: z.coerce.number().int().min(1).max(366).default(30).describe("Today included.") }),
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
      await profiles.remove(principal.tenantId, param("name"));
      return deleted(param("name"));
    },
  );
}

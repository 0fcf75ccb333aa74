import { z } from "zod";
import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import type { NewKey } from "../../contract/tenants.ts";
import {
  keyEditSchema,
  keyRequestSchema,
  keySchema,
  newKeySchema,
  usageOfKeySchema,
  usageQuerySchema,
  usageReportSchema,
} from "../../contract/tenants.ts";
import { reportUsage, reportUsageByKey } from "../../runs/tenants/usage.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";

const audience = "operator";

export function addKeyRoutes(api: Api): void {
  const { tenants, operator, context } = api.services;

  route(
    api,
    {
      method: "post",
      path: "/keys",
      name: "createKey",
      summary: "Make a tenant, with its API key",
      audience,
      idempotent: true,
      body: keyRequestSchema,
      answer: newKeySchema,
      status: 201,
    },
    ({ body, once }) => once<NewKey>((saveAnswer) => tenants.create(body, saveAnswer)),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys",
      name: "listKeys",
      summary: "List tenants' keys, newest first",
      audience,
      query: pageQuerySchema().extend({
        revoked: z.enum(["true", "false"]).optional().describe("Include the revoked."),
      }),
      answer: pageSchema(keySchema),
    },
    ({ query }) => tenants.list({ ...query, withRevoked: query.revoked === "true" }),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}",
      name: "getKey",
      summary: "Get a key, also a revoked one",
      audience,
      answer: keySchema,
    },
    ({ param }) => tenants.get(param("id")),
  );

  route(
    api,
    {
      method: "patch",
      path: "/keys/{id}",
      name: "editKey",
      summary: "Rename a key, or set its own limits",
      description: "Limits that are not named stay as they are.",
      audience,
      body: keyEditSchema,
      answer: keySchema,
    },
    ({ param, body }) => tenants.edit(param("id"), body),
  );

  route(
    api,
    {
      method: "post",
      path: "/keys/{id}/rotate",
      name: "rotateKey",
      summary: "Replace a key",
      description: "The old key ends at once. The tenant's id, data, sessions, work and webhook secret stay.",
      audience,
      idempotent: true,
      answer: newKeySchema,
    },
    ({ param, once }) => once<NewKey>((saveAnswer) => tenants.rotate(param("id"), saveAnswer)),
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}",
      name: "revokeKey",
      summary: "Revoke a key",
      description: "Ends the tenant's sessions, tokens and links, and stops its work. Its data stays.",
      audience,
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
      method: "delete",
      path: "/keys/{id}/data",
      name: "eraseKeyData",
      summary: "Delete all that a revoked key has stored",
      description: "Its name, usage and audit trail stay. 409 unless it is revoked.",
      audience,
      answer: deletedSchema,
    },
    async ({ param }) => {
      await operator.erase(param("id"));
      return deleted(param("id"));
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}/usage",
      name: "getKeyUsage",
      summary: "A key's runs, model calls and cost, by day and model",
      audience,
      query: usageQuerySchema,
      answer: usageReportSchema,
    },
    async ({ param, query }) => reportUsage(context, (await tenants.get(param("id"))).id, query.days),
  );

  route(
    api,
    {
      method: "get",
      path: "/usage/keys",
      name: "listUsageByKey",
      summary: "Usage and cost by key, the revoked ones too",
      description: "The first page begins with the operator's own.",
      audience,
      query: pageQuerySchema().extend(usageQuerySchema.shape),
      answer: pageSchema(usageOfKeySchema),
    },
    ({ query }) => reportUsageByKey(context, query),
  );
}

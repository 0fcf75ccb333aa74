import { z } from "zod";
import { isRecord } from "../../base/json.ts";
import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import {
  type Recipe,
  recipeDefinitionSchema,
  recipeEditSchema,
  recipeImportSchema,
  recipeSchema,
  signedRecipeSchema,
} from "../../contract/recipes.ts";
import { recorderImportSchema } from "../../contract/recordings.ts";
import type { Principal } from "../../runs/tenants/principal.ts";
import type { Api } from "../env.ts";
import { readJson, validate } from "../input.ts";
import { route } from "../route.ts";

export function addRecipeRoutes(api: Api): void {
  const { recipes, recordings, audit, context } = api.services;

  async function recorded(
    principal: Principal,
    action: "recipe.edited" | "recipe.imported",
    recipe: Recipe,
    details: object,
  ): Promise<Recipe> {
    await audit.record(principal, { action, subject: recipe.id, details: { version: recipe.version, ...details } });
    return recipe;
  }

  route(
    api,
    {
      method: "get",
      path: "/recipes",
      name: "listRecipes",
      summary: "List recipes, newest first",
      audience: "key",
      query: pageQuerySchema(),
      answer: pageSchema(recipeSchema),
    },
    ({ principal, query }) => recipes.list(principal.tenantId, query),
  );

  route(
    api,
    {
      method: "post",
      path: "/recipes/import",
      name: "importRecipe",
      summary: "Import an exported recipe, or a recording of Chrome's Recorder",
      description:
        "400 if it was changed after signing. 403 if its signer is unknown, until `trust` names that signer.",
      audience: "key",
      idempotent: true,
      body: z.union([recipeImportSchema, recorderImportSchema]),
      accepts: {},
      answer: recipeSchema,
      status: 201,
    },
    async ({ c, principal, once }) => {
      // Each is checked by itself, so that an error names the field and not the choice between the two.
      const body = await readJson(c);
      const isRecorders = isRecord(body) && !Object.hasOwn(body, "format") && Object.hasOwn(body, "steps");
      async function make(): Promise<Recipe> {
        await context.limits.checkStorage(principal.tenantId);
        if (isRecorders) {
          const recipe = await recordings.import(principal, validate(recorderImportSchema, body));
          return recorded(principal, "recipe.imported", recipe, {});
        }
        const signed = validate(recipeImportSchema, body);
        const recipe = await recipes.import(principal.tenantId, signed);
        return recorded(principal, "recipe.imported", recipe, { signer: signed.signer });
      }
      return once<Recipe>(make, body);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/recipes/{id}",
      name: "getRecipe",
      summary: "Get a recipe",
      audience: "key",
      answer: recipeSchema,
    },
    ({ principal, param }) => recipes.get(principal.tenantId, param("id")),
  );

  route(
    api,
    {
      method: "patch",
      path: "/recipes/{id}",
      name: "editRecipe",
      summary: "Edit a recipe, as a new version",
      description: "409 if `version` is given and is not the latest.",
      audience: "key",
      body: recipeEditSchema,
      answer: recipeSchema,
    },
    async ({ principal, param, body }) => {
      const before = await recipes.get(principal.tenantId, param("id"));
      await context.limits.checkStorage(principal.tenantId);
      const edited = await recipes.edit(principal.tenantId, param("id"), body);
      const fields = recipeDefinitionSchema
        .keyof()
        .options.filter((name) => !Bun.deepEquals(before[name], edited[name]));
      return recorded(principal, "recipe.edited", edited, { fields });
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/recipes/{id}",
      name: "deleteRecipe",
      summary: "Delete a recipe and its versions",
      audience: "key",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await context.store.disk.makeRoomToDelete();
      await recipes.remove(principal.tenantId, param("id"));
      await audit.record(principal, { action: "recipe.deleted", subject: param("id") });
      return deleted(param("id"));
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/recipes/{id}/versions",
      name: "listRecipeVersions",
      summary: "A recipe and the 20 versions before it, newest first",
      audience: "key",
      answer: pageSchema(recipeSchema),
    },
    async ({ principal, param }) => ({
      data: await recipes.versions(principal.tenantId, param("id")),
      nextCursor: null,
    }),
  );

  route(
    api,
    {
      method: "get",
      path: "/recipes/{id}/copies",
      name: "listRecipeCopies",
      summary: "A recipe and the others for the same task, in the order of use",
      description: "A run that gives the task, and names no recipe, replays the first of them that fits its vars.",
      audience: "key",
      answer: pageSchema(recipeSchema),
    },
    async ({ principal, param }) => ({
      data: await recipes.copies(principal.tenantId, param("id")),
      nextCursor: null,
    }),
  );

  route(
    api,
    {
      method: "get",
      path: "/recipes/{id}/export",
      name: "exportRecipe",
      summary: "Export a recipe, signed with the tenant's key",
      audience: "key",
      answer: signedRecipeSchema,
    },
    ({ principal, param }) => recipes.export(principal.tenantId, param("id")),
  );
}

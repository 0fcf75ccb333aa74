import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Recipe, RecipeDefinition } from "../../contract/recipes.ts";

const versioned = () => ({
  version: integer("version").notNull(),
  origin: text("origin").$type<Recipe["origin"]>().notNull(),
  definition: text("definition", { mode: "json" }).$type<RecipeDefinition>().notNull(),
  updatedAt: integer("updated_at").notNull(),
});

export const recipes = sqliteTable("recipes", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  /** A digest of the task, start address, var names and schema. */
  key: text("key").notNull(),
  /** A digest of the task alone, if the recipe is found by that. */
  taskKey: text("task_key"),
  signer: text("signer"),
  curated: integer("curated", { mode: "boolean" }).notNull(),
  createdAt: integer("created_at").notNull(),
  ...versioned(),
});

/** A trigger moves each replaced version here, and keeps the latest 20. */
export const recipeVersions = sqliteTable("recipe_versions", { recipeId: text("recipe_id").notNull(), ...versioned() });

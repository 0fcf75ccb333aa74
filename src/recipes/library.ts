import { z } from "zod";
import { canonical } from "../base/canonical.ts";
import { LegworkError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { createTurns } from "../base/turns.ts";
import { mapPage, type Page, type PageQuery } from "../contract/lists.ts";
import {
  type Recipe,
  type RecipeDefinition,
  type RecipeEdit,
  type RecipeImport,
  recipeDefinitionSchema,
  type SignedRecipe,
} from "../contract/recipes.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { RecipeRow, RecipeStore } from "../store/recipes.ts";
import type { Vault } from "../store/vault.ts";
import { checkBounds } from "./bounds.ts";
import { completeRequest } from "./complete-request.ts";
import { KEY_PREFIX, keyOf } from "./key.ts";
import { covers } from "./match.ts";
import { varsUsed } from "./names-used.ts";
import { createSigner, isIntact, type Signer } from "./signing.ts";
import { summaryOf } from "./summary.ts";
import { keyOfStep, mapSteps, pathsOf, treeOf } from "./tree.ts";

/** A tenant's recipes. What is not there, or is another's, is `not_found`. */
export interface RecipeLibrary {
  get(tenantId: string, id: string): Promise<Recipe>;
  list(tenantId: string, query: PageQuery): Promise<Page<Recipe>>;
  /** Newest first. */
  versions(tenantId: string, id: string): Promise<Recipe[]>;
  /** All recipes with this one's task, address and schema, in the order in which they are tried. */
  copies(tenantId: string, id: string): Promise<Recipe[]>;
  edit(tenantId: string, id: string, edit: RecipeEdit): Promise<Recipe>;
  remove(tenantId: string, id: string): Promise<void>;
  export(tenantId: string, id: string): Promise<SignedRecipe>;
  import(tenantId: string, signed: RecipeImport): Promise<Recipe>;
  /** Keeps a recipe that a person has shown, as a new one or as the next version of `earlier`. */
  record(tenantId: string, definition: RecipeDefinition, earlier?: Recipe): Promise<Recipe>;
  /** Fills in a request from the recipe that it names, or from a recorded one with its task. */
  complete<Request extends RunRequest>(tenantId: string, request: Request): Promise<Request>;
  /** The vars that a request's recipe cannot do without. */
  varsNeeded(tenantId: string, request: RunRequest): Promise<string[]>;
  withKey(tenantId: string, key: string): Promise<Recipe[]>;
  /** Keeps what a run has learned: as a way through the task's learned recipe, or as a new one. */
  learn(tenantId: string, definition: RecipeDefinition): Promise<Recipe>;
  /** Undefined if another run or an edit made the next version first. */
  mend(tenantId: string, recipe: Recipe, definition: RecipeDefinition): Promise<Recipe | undefined>;
  /** Adds what a replay has found out to the same version. Undefined if that is no longer the latest. */
  amend(
    tenantId: string,
    recipe: Recipe,
    change: (now: RecipeDefinition) => RecipeDefinition,
  ): Promise<Recipe | undefined>;
}

function recipeOf({ id, version, origin, curated, signer, definition, createdAt, updatedAt }: RecipeRow): Recipe {
  const times = { createdAt: new Date(createdAt).toISOString(), updatedAt: new Date(updatedAt).toISOString() };
  return { id, version, origin, curated, signer, ...definition, ...summaryOf(definition), ...times };
}

/**
 * Drops the receipts if an edit changes what the recipe does. The next verified run adds new ones.
 */
function withoutStaleReceipts(before: RecipeDefinition, edited: RecipeDefinition): RecipeDefinition {
  const workOf = ({ steps, evidence, result }: RecipeDefinition): string =>
    canonical([evidence, result, steps.map(keyOfStep)]);
  if (workOf(before) === workOf(edited)) return edited;
  const { reading: _, ...rest } = edited;
  return JSON.parse(JSON.stringify(mapSteps(rest, (step) => ({ ...step, receipts: undefined }))));
}

const taskKeyOf = ({ task }: Pick<RecipeDefinition, "task">): string => keyOf({ task });

/** Takes the stored fields out of a recipe. */
export const definitionSchema = z.object(recipeDefinitionSchema.shape);

export function createRecipeLibrary(store: RecipeStore, vault: Vault): RecipeLibrary {
  const signerOf = (tenantId: string): Signer => createSigner(vault.sign(`recipe signer ${tenantId}`));
  const missing = (id: string): LegworkError =>
    new LegworkError("not_found", `There is no recipe ${id}. GET /recipes lists them.`);
  const takeTurn = createTurns();
  const rekeyed = new Set<string>();

  async function rowOf(tenantId: string, id: string): Promise<RecipeRow> {
    const row = await store.get(tenantId, id);
    if (!row) throw missing(id);
    return row;
  }

  async function add(
    tenantId: string,
    definition: RecipeDefinition,
    signer: string | null,
    origin: Recipe["origin"] = signer ? "imported" : "learned",
  ): Promise<Recipe> {
    const now = Date.now();
    const key = keyOf(definition);
    const row: RecipeRow = {
      id: newId("rcp"),
      tenantId,
      key,
      taskKey: origin === "recorded" || definition.signIn ? taskKeyOf(definition) : null,
      version: 1,
      origin,
      curated: origin !== "learned",
      signer,
      definition,
      createdAt: now,
      updatedAt: now,
    };
    await store.add(row);
    return recipeOf(row);
  }

  async function revise(
    tenantId: string,
    { id, version }: Pick<Recipe, "id" | "version">,
    definition: RecipeDefinition,
    origin: Recipe["origin"],
  ): Promise<Recipe | undefined> {
    const isFoundByTask = definition.signIn || (await store.get(tenantId, id))?.taskKey;
    const row = await store.revise(tenantId, id, version, {
      key: keyOf(definition),
      taskKey: isFoundByTask ? taskKeyOf(definition) : null,
      origin,
      definition,
      ...((origin === "edited" || origin === "recorded") && { curated: true }),
    });
    return row && recipeOf(row);
  }

  async function withKey(tenantId: string, key: string): Promise<RecipeRow[]> {
    if (!rekeyed.has(tenantId)) {
      for (const row of await store.withOtherKeys(tenantId, KEY_PREFIX))
        await store.rekey(row.id, keyOf(row.definition));
      rekeyed.add(tenantId);
    }
    return store.withKey(tenantId, key);
  }

  async function recordedFor(tenantId: string, request: RunRequest): Promise<RecipeRow | undefined> {
    const { task, url, schema, learn, mode = "auto", workspace } = request;
    if (task === undefined || learn === false || mode !== "auto" || workspace) return undefined;
    const fits = ({ definition }: RecipeRow): boolean =>
      [undefined, definition.url, definition.signIn?.url].includes(url) &&
      (!schema || canonical(schema) === canonical(definition.schema));
    return (await store.withTaskKey(tenantId, taskKeyOf({ task }))).find(fits);
  }

  /** Adds a run's path to the task's learned recipe, in place of any paths that it covers. */
  async function learn(tenantId: string, found: RecipeDefinition): Promise<Recipe> {
    const isOfItsSite = ({ definition, curated }: RecipeRow): boolean =>
      !curated && definition.task === found.task && definition.domains.some((domain) => found.domains.includes(domain));
    const row = (await withKey(tenantId, keyOf(found))).find(isOfItsSite);
    if (!row) return add(tenantId, found, null);
    const paths = pathsOf(row.definition);
    if (paths.some((path) => canonical(path) === canonical(found))) return recipeOf(row);
    const [main = found, ...others] = [...paths.filter((path) => !covers(found, path)), found];
    const ignores = [...(row.definition.ignores ?? []), ...(found.ignores ?? [])];
    const tree = treeOf([{ ...main, ignores }, ...others]);
    return (await revise(tenantId, row, tree, "learned")) ?? add(tenantId, found, null);
  }

  return {
    get: async (tenantId, id) => recipeOf(await rowOf(tenantId, id)),
    list: async (tenantId, query) => mapPage(await store.list(tenantId, query), recipeOf),
    withKey: async (tenantId, key) => (await withKey(tenantId, key)).map(recipeOf),
    learn: (tenantId, definition) => takeTurn(() => learn(tenantId, definition)),
    async record(tenantId, definition, earlier) {
      checkBounds(definition);
      const saved = earlier
        ? await revise(tenantId, earlier, definition, "recorded")
        : await add(tenantId, definition, null, "recorded");
      if (saved) return saved;
      throw new LegworkError("conflict", "The recipe has changed meanwhile. Run it again, and see if it still stops.");
    },
    mend: (tenantId, recipe, definition) => revise(tenantId, recipe, definition, "mended"),
    amend: (tenantId, { id, version }, change) =>
      takeTurn(async () => {
        const row = await store.get(tenantId, id);
        if (row?.version !== version) return undefined;
        const definition = recipeDefinitionSchema.parse(JSON.parse(JSON.stringify(change(row.definition))));
        const amended = await store.amend(tenantId, id, version, definition);
        return amended && recipeOf(amended);
      }),
    export: async (tenantId, id) => signerOf(tenantId).sign((await rowOf(tenantId, id)).definition),

    async versions(tenantId, id) {
      const row = await rowOf(tenantId, id);
      return [row, ...(await store.earlierVersions(row))].map(recipeOf);
    },

    async copies(tenantId, id) {
      const rows = await withKey(tenantId, keyOf((await rowOf(tenantId, id)).definition));
      return rows.toSorted((a, b) => Number(b.curated) - Number(a.curated)).map(recipeOf);
    },

    async edit(tenantId, id, edit) {
      const row = await rowOf(tenantId, id);
      const definition = withoutStaleReceipts(row.definition, {
        ...row.definition,
        ...definitionSchema.partial().parse(edit),
      });
      checkBounds(definition);
      const edited = await revise(tenantId, { id, version: edit.version ?? row.version }, definition, "edited");
      if (edited) return edited;
      throw new LegworkError(
        "conflict",
        `The recipe ${id} has changed since that version. Fetch it, and edit it again.`,
      );
    },

    async remove(tenantId, id) {
      if (!(await store.remove(tenantId, id))) throw missing(id);
    },

    async import(tenantId, { trust, ...signed }) {
      const { recipe, signer } = signed;
      if (!isIntact(signed)) {
        throw new LegworkError(
          "invalid_request",
          "signature: The recipe was changed after it was signed. Export it again.",
        );
      }
      checkBounds(recipe);
      const isTrusted = trust === true || trust === signer || signer === signerOf(tenantId).id;
      if (isTrusted || (await store.hasSigner(tenantId, signer))) return add(tenantId, recipe, signer);
      throw new LegworkError(
        "forbidden",
        `The signer ${signer} is unknown. Review the recipe, and if you trust its signer send it again with "trust": "${signer}".`,
        { signer, domains: recipe.domains, secrets: recipe.secrets },
      );
    },

    async varsNeeded(tenantId, request) {
      if (request.recipe === undefined) return [];
      const { definition } = await rowOf(tenantId, request.recipe);
      return definition.vars.filter((name) => pathsOf(definition).every((path) => varsUsed(path).has(name)));
    },

    async complete(tenantId, request) {
      const row =
        request.recipe === undefined ? await recordedFor(tenantId, request) : await rowOf(tenantId, request.recipe);
      return row ? completeRequest(request, row) : request;
    },
  };
}

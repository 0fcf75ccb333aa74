import { z } from "zod";
import { actionSchema, targetSchema } from "./actions.ts";
import { domainsSchema } from "./sessions.ts";

const name = z.string().min(1).max(200);
const pattern = z
  .string()
  .min(1)
  .max(2000)
  .describe("Text in which `{{name}}` is a var, `{{#}}` a number or code, and `{{*}}` anything.");

const extractSchema = z.strictObject({
  type: z.literal("extract"),
  what: z.string().max(50_000).optional(),
  next: targetSchema.optional(),
  pages: z.int().min(1).optional(),
  schema: z.record(z.string(), z.unknown()).optional(),
});

const anchorSchema = z
  .strictObject({
    text: pattern.describe("The line, cell or field's value, with `{{=}}` where the value stands."),
    after: pattern.optional().describe("The line that it follows."),
    within: z.int().min(1).max(10).optional().describe("How many lines after `after` it may stand; 1 unless given."),
    row: pattern.optional().describe("Another cell of its row; with no `column`, the cell before it."),
    rowColumn: z.string().max(2000).optional().describe("The heading of the column that holds `row`."),
    column: z.string().max(2000).optional().describe("The heading of its column."),
    field: name.optional().describe("The name of the field that holds it."),
    as: z.enum(["number", "code"]).optional().describe("A `code` is text that must hold a digit."),
    decimal: z.enum([".", ","]).optional().describe("The decimal mark of a `number`."),
  })
  .meta({ id: "RecipeAnchor" });
export type Anchor = z.infer<typeof anchorSchema>;

export const recipeStepSchema = z
  .strictObject({
    action: z.union([actionSchema, extractSchema]).optional().describe("Left out of a judged step."),
    judged: z
      .strictObject({ type: name, role: name.optional(), inRow: z.boolean().optional(), why: z.string().max(500) })
      .optional()
      .describe("A model chooses this step anew in every run."),
    otherTargets: z.array(targetSchema).max(10).optional().describe("Tried in turn if the target no longer fits."),
    nameFrom: anchorSchema.optional().describe("Where the page says what the target is called this time."),
    checkedIf: name.optional().describe("A var whose yes or no replaces `checked`."),
    yesOrNo: name
      .optional()
      .describe("A var that stands in this step as Yes or No, also if it is true, 0 or the like."),
    submits: z.boolean().optional().describe("A step without this is stopped before it would submit."),
    expect: z
      .strictObject({
        name: pattern.optional().describe("Before: the target's whole name."),
        row: z.array(pattern).max(20).optional().describe("Before: texts of the target's row."),
        rowColumn: z.string().max(2000).optional().describe("Before: in a table, the column of the first of those."),
        onlyRow: z.boolean().optional().describe("Before: no other row is like the target's."),
        sameForm: z.boolean().optional().describe("Before: the target is in the form that was just filled."),
        fields: z.array(z.string().max(300)).max(300).optional().describe("Before: no box but these is ticked."),
        path: pattern.optional().describe("After: the path of the page."),
        file: z.boolean().optional().describe("After: a file was saved."),
      })
      .optional(),
  })
  .refine((step) => (step.action === undefined) !== (step.judged === undefined), "Give either action or judged.")
  .meta({ id: "RecipeStep" });
export type RecipeStep = z.infer<typeof recipeStepSchema>;

const resultValueSchema = z.strictObject({
  path: z
    .array(z.union([name, z.int().min(0).max(1000)]))
    .max(20)
    .describe("Its place in the result."),
  page: pattern.optional().describe("The path and query of the page that has it, if that is not the last one."),
  anchors: z.array(anchorSchema).min(1).max(10).optional().describe("Where it stands. They must all agree."),
  table: z
    .array(z.strictObject({ key: name.optional(), anchor: anchorSchema }))
    .min(1)
    .max(100)
    .optional()
    .describe("A list with an item for each row: the `column` of each of its keys."),
  var: name.optional(),
  is: z.enum(["url", "file", "files", "true"]).optional(),
});
export type ResultValue = z.infer<typeof resultValueSchema>;

const recipeResultSchema = z
  .discriminatedUnion("from", [
    z.strictObject({ from: z.literal("page"), values: z.array(resultValueSchema).min(1).max(200) }),
    z.strictObject({ from: z.enum(["evidence", "extract", "nothing"]) }),
    z.strictObject({ from: z.literal("model"), why: z.string().max(500) }),
  ])
  .describe("Where each run gets its result. With `model`, a model goes on after the last step.");
export type RecipeResult = z.infer<typeof recipeResultSchema>;

export const recipeDefinitionSchema = z
  .strictObject({
    task: z.string().min(1).max(50_000),
    url: z.string().min(1).max(8192).optional(),
    vars: z.array(name).max(1000),
    schema: z.record(z.string(), z.unknown()).optional(),
    domains: domainsSchema.min(1).describe("The only hosts that its steps may open."),
    secrets: z.record(name, domainsSchema.min(1)).describe("The only secrets that it may type, and where."),
    assumes: z
      .record(name, z.string().max(2000))
      .describe("Vars that must have this value, or that of another var, for the recipe to fit."),
    steps: z.array(recipeStepSchema).max(1000),
    evidence: z.array(pattern).max(50).describe("What the site must show at the end."),
    result: recipeResultSchema,
  })
  .meta({ id: "RecipeDefinition" });
export type RecipeDefinition = z.infer<typeof recipeDefinitionSchema>;

export const recipeSchema = z
  .object({
    id: z.string(),
    version: z.int(),
    origin: z.enum(["learned", "mended", "edited", "imported"]).describe("How this version came about."),
    curated: z.boolean().describe("It was edited or imported, so a model that mends it keeps to its domains too."),
    signer: z.string().nullable().describe("Who signed it, if it was imported."),
    ...recipeDefinitionSchema.shape,
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "Recipe" });
export type Recipe = z.infer<typeof recipeSchema>;

/** A recipe as it was fetched may be sent back whole. */
export const recipeEditSchema = z
  .strictObject(recipeSchema.shape)
  .partial()
  .describe("The fields to replace. With `version`, the edit is refused if the recipe has changed since.")
  .meta({ id: "RecipeEdit", example: { evidence: ["Thank you"] } });
export type RecipeEdit = z.infer<typeof recipeEditSchema>;

export const signedRecipeSchema = z
  .strictObject({
    format: z.literal("legwork-recipe/1"),
    recipe: recipeDefinitionSchema,
    signer: z.string().max(100).describe("An Ed25519 public key, in base64url."),
    signature: z.string().max(200).describe("Over `format`, a newline, and `recipe` as JSON with sorted keys."),
  })
  .meta({ id: "SignedRecipe" });
export type SignedRecipe = z.infer<typeof signedRecipeSchema>;

export const recipeImportSchema = signedRecipeSchema
  .extend({
    trust: z
      .union([z.boolean(), z.string().max(100)])
      .optional()
      .describe("The signer to trust, or true for any."),
  })
  .meta({ id: "RecipeImport" });
export type RecipeImport = z.infer<typeof recipeImportSchema>;

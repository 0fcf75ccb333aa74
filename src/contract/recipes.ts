import { z } from "zod";
import { actionSchema, targetSchema } from "./actions.ts";
import { domainsSchema } from "./sessions.ts";

const name = z.string().min(1).max(200);
const pattern = z
  .string()
  .min(1)
  .max(2000)
  .describe("Text in which `{{name}}` is a var, `{{#}}` a number or code, and `{{*}}` anything.");

const patterns = z.array(pattern).max(200);

export const briefSchema = z
  .strictObject({
    changes: z.boolean().describe("The task changes something on a site."),
    mustNotSend: z.boolean().describe("It forbids sending anything."),
    repeats: z.boolean().describe("One run does the same steps for several things."),
    compares: z.boolean().describe("It picks by comparing."),
    conditional: z.boolean().describe("What to do depends on a condition or on the day."),
  })
  .meta({ id: "Brief" });
export type Brief = z.infer<typeof briefSchema>;

export const confirmSchema = z
  .strictObject({
    url: z
      .string()
      .min(1)
      .max(8192)
      .describe("A page that shows the record. It is opened afresh, with the same login."),
    task: z.string().min(1).max(10_000).optional().describe("Literal steps to take there first. They may sign in."),
    shows: z.array(z.string().min(1).max(2000)).min(1).max(50).describe("Texts that one record must all show."),
    once: z.boolean().optional().describe("True fails the run if several records do."),
  })
  .describe("Reads the record back once the run has committed, and lets that decide the run.")
  .meta({ id: "Confirm" });
export type Confirm = z.infer<typeof confirmSchema>;

const receiptSchema = z
  .strictObject({
    refused: z.boolean().optional().describe("This is how the site says no."),
    exchange: z
      .strictObject({
        method: z.string().max(100),
        path: pattern,
        status: z.int().optional(),
        carries: z.array(name).max(1000).describe("The vars whose values it held."),
        answer: patterns.optional().describe("The telling values of its answer, as `.path=value`."),
      })
      .optional(),
    proof: patterns.describe("The whole lines that held the evidence."),
    lines: patterns.describe("The other lines that appeared in every verified run."),
    others: patterns.describe("Lines that may appear."),
    surprises: z.int().min(0).describe("From 2 on, a line that is in no list counts only if it is a notice."),
  })
  .describe(
    "How the site answered a write. In its patterns `{{+}}` is a number or code that is not zero, `{{#name}}` a var's amount however it is written, and `{{@}}` text that the page showed of the record before.",
  )
  .meta({ id: "RecipeReceipt" });
export type Receipt = z.infer<typeof receiptSchema>;

const readingSchema = z.strictObject({
  subject: patterns.describe("Where the last page says what it is about."),
  controls: z.array(pattern).max(1000).optional().describe("The controls round a list that was whole on one page."),
  counts: patterns.optional().describe("The lines that gave that list's length."),
});
export type Reading = z.infer<typeof readingSchema>;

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
    until: pattern.optional().describe("With `after`: the value is all the lines up to this one."),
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

export const ruleSchema = z.strictObject({
  column: z.string().max(2000),
  is: z
    .enum(["=", "!=", "<", "<=", ">", ">=", "~", "min", "max", "any"])
    .describe("`~` is 'holds'; `any` is every row."),
  value: z.string().max(2000).optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

const rowRuleSchema = ruleSchema
  .extend({
    key: z.string().max(2000).describe("The column that tells rows apart. Its cell becomes the var."),
    cards: z.string().max(2000).optional().describe("How the cards are built, if the list is no table."),
    others: z.array(z.string().max(2000)).max(20).optional().describe("What else the column is known to say."),
  })
  .meta({ id: "RecipeRowRule" });
export type RowRule = z.infer<typeof rowRuleSchema>;

const plainStepSchema = z.strictObject({
  action: z.union([actionSchema, extractSchema]).optional().describe("Left out of a judged step."),
  judged: z
    .strictObject({ type: name, role: name.optional(), inRow: z.boolean().optional(), why: z.string().max(500) })
    .optional()
    .describe("A model chooses this step anew in every run."),
  read: z
    .strictObject({
      as: name.describe("The var that later steps use."),
      anchors: z.array(anchorSchema).min(1).max(10).optional(),
      address: pattern.optional().describe("The page's path and query, with `{{=}}` where the value stands."),
      row: rowRuleSchema.optional().describe("The one row that meets this rule."),
    })
    .optional()
    .describe("In place of `action`: reads a value for later."),
  otherTargets: z.array(targetSchema).max(10).optional().describe("Tried in turn if the target no longer fits."),
  nameFrom: anchorSchema.optional().describe("Where the page says what the target is called this time."),
  checkedIf: name.optional().describe("A var whose yes or no replaces `checked`."),
  yesOrNo: name.optional().describe("A var that stands in this step as Yes or No, also if it is true, 0 or the like."),
  format: z
    .string()
    .max(20)
    .optional()
    .describe("How the var is typed: `DD.MM.YYYY`, `0,00`, `0.#`; or `0` if only whole numbers have been tried."),
  failsWith: name.optional().describe("The code of a failure that it reports though it does its work."),
  receipts: z.array(receiptSchema).max(20).optional().describe("The answers that its write is known to get."),
  submits: z.boolean().optional().describe("A step without this is stopped before it would submit."),
  expect: z
    .strictObject({
      name: pattern.optional().describe("Before: the target's whole name."),
      row: z.array(pattern).max(20).optional().describe("Before: texts of the target's row."),
      rowColumn: z.string().max(2000).optional().describe("Before: in a table, the column of the first of those."),
      onlyRow: z.boolean().optional().describe("Before: no other row is like the target's."),
      closed: z
        .boolean()
        .optional()
        .describe("Before: what the target opens is closed. If it is open, the step is left out."),
      sameForm: z.boolean().optional().describe("Before: the target is in the form that was just filled."),
      fields: z.array(z.string().max(300)).max(300).optional().describe("Before: no box but these is ticked."),
      option: pattern.optional().describe("Before: the whole label of the option to choose."),
      subject: patterns.optional().describe("Before: the headings, lines and cells that say whose page it is."),
      holds: z
        .array(z.strictObject({ field: z.string().max(300), value: z.string().max(2000) }))
        .max(100)
        .optional()
        .describe("Before: what fields hold that the task asks for and no step sets."),
      keeps: z
        .array(z.string().max(300))
        .max(100)
        .optional()
        .describe("Before: fields that still hold what was entered."),
      path: pattern.optional().describe("After: the path of the page."),
      file: z.boolean().optional().describe("After: a file was saved."),
    })
    .optional(),
});
export type PlainStep = z.infer<typeof plainStepSchema>;

const doesOneThing = (step: Record<string, unknown>): boolean =>
  ["action", "judged", "read", "steps"].filter((field) => step[field] !== undefined).length === 1;

const innerStepsSchema = z
  .array(
    plainStepSchema
      .refine((step) => doesOneThing(step) && !step.judged, "Give either action or read.")
      .meta({ id: "RecipePlainStep" }),
  )
  .min(1)
  .max(200);

export const recipeStepSchema = plainStepSchema
  .extend({
    optional: z
      .boolean()
      .optional()
      .describe("It is done only if its control, or that of the first of its `steps`, is there."),
    steps: innerStepsSchema.optional().describe("In place of `action`: a group."),
    forEach: z
      .strictObject({
        as: name.describe("The var that holds the row's key or the item. An item's fields are `{{as.field}}`."),
        rows: rowRuleSchema.optional(),
        in: name.optional().describe("In place of `rows`: a var that holds a list."),
        separator: z.string().max(10).optional().describe("Between the items, if the list is text."),
        form: z.string().max(200).optional().describe("The parts of an item, such as `{{1}} x {{2}}`."),
      })
      .refine((loop) => !loop.rows !== !loop.in, "Give either rows or in.")
      .optional()
      .describe("Repeats `steps`."),
    between: innerStepsSchema.optional().describe("Taken between two rounds of a loop."),
  })
  .refine(doesOneThing, "Give one of action, judged, read and steps.")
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
  list: z
    .strictObject({
      columns: z
        .array(z.strictObject({ key: name.optional(), anchor: anchorSchema, empty: z.literal("text").optional() }))
        .min(1)
        .max(100)
        .describe('An empty cell is null, or "" where `empty` is `text`.'),
      where: ruleSchema.optional(),
    })
    .optional()
    .describe("A list with an item for each row that the last `read_table` step read."),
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

const assumesSchema = z
  .record(name, z.string().max(2000))
  .describe("Vars that must have this value, or that of another var, for this way to fit.");

const branchSchema = z
  .strictObject({
    at: z.int().min(0).max(1000).describe("How many of the recipe's own steps come before its steps."),
    steps: z.array(recipeStepSchema).max(1000),
    assumes: assumesSchema,
    evidence: z.array(pattern).max(50),
    result: recipeResultSchema,
    reading: readingSchema.optional(),
  })
  .meta({ id: "RecipeBranch" });
export type Branch = z.infer<typeof branchSchema>;

export const recipeDefinitionSchema = z
  .strictObject({
    task: z.string().min(1).max(50_000),
    url: z.string().min(1).max(8192).optional(),
    vars: z.array(name).max(1000),
    schema: z.record(z.string(), z.unknown()).optional(),
    domains: domainsSchema.min(1).describe("The only hosts that its steps may open."),
    secrets: z.record(name, domainsSchema.min(1)).describe("The only secrets that it may type, and where."),
    assumes: assumesSchema,
    steps: z.array(recipeStepSchema).max(1000),
    evidence: z.array(pattern).max(50).describe("What the site must show at the end."),
    result: recipeResultSchema,
    brief: briefSchema.optional().describe("What the planner declared of the task."),
    reading: readingSchema.optional().describe("For a task that only reads: what its last page must show again."),
    excused: z.array(z.string().max(400)).max(100).optional().describe("Doubts that a verdict has settled."),
    confirm: confirmSchema.optional(),
    signIn: z
      .strictObject({ url: z.string().min(1).max(8192), actions: z.array(actionSchema).min(1).max(100) })
      .optional()
      .describe("The `signIn` of each run and job that gives none of its own."),
    ignores: z
      .array(name)
      .max(1000)
      .optional()
      .describe("Vars that had a value when it was learned, and were not needed."),
    branches: z
      .array(branchSchema)
      .max(32)
      .optional()
      .describe(
        "Other ways to the end. Where ways part, the first that fits the vars and whose control is there is taken.",
      ),
  })
  .meta({ id: "RecipeDefinition" });
export type RecipeDefinition = z.infer<typeof recipeDefinitionSchema>;

export const recipeSchema = z
  .object({
    id: z.string(),
    version: z.int(),
    origin: z.enum(["learned", "mended", "edited", "imported", "recorded"]).describe("How this version came about."),
    curated: z
      .boolean()
      .describe("It was recorded, edited or imported, so a model that mends it keeps to its domains too."),
    signer: z.string().nullable().describe("Who signed it, if it was imported."),
    ...recipeDefinitionSchema.shape,
    needsModel: z.boolean().describe("False if it replays with no model."),
    modelSteps: z
      .array(z.object({ step: z.int(), why: z.string() }))
      .describe("Where it needs one; past the last step is the end."),
    summary: z.string().describe("The same in plain words."),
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
    format: z.enum(["legwork-recipe/1", "legwork-recipe/2"]),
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

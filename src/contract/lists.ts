import { z } from "zod";

const MAX_PAGE = 1000;

/** The query of a list whose pages hold `size` entries unless told otherwise. */
export const pageQuerySchema = (size = 100) =>
  z.object({
    limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(size).describe("How many entries to return."),
    cursor: z.string().max(1000).optional().describe("The `nextCursor` of the page before."),
  });
export type PageQuery = z.infer<ReturnType<typeof pageQuerySchema>>;

export interface Page<Entry> {
  data: Entry[];
  nextCursor: string | null;
}

export const pageSchema = <Entry>(entry: z.ZodType<Entry>): z.ZodType<Page<Entry>> =>
  z.object({ data: z.array(entry), nextCursor: z.string().nullable().describe("Null on the last page.") });

export function mapPage<From, To>(page: Page<From>, map: (entry: From) => To): Page<To> {
  return { data: page.data.map(map), nextCursor: page.nextCursor };
}

export const deletedSchema = z.object({ id: z.string(), deleted: z.literal(true) }).meta({ id: "Deleted" });

export const deleted = (id: string): z.infer<typeof deletedSchema> => ({ id, deleted: true });

import type { Page } from "../contract/lists.ts";
import type { CallOptions, RequestOptions, Transport } from "./transport.ts";

export interface PageOptions extends CallOptions {
  limit?: number;
  cursor?: string;
}

export function pageOf<Item>(
  transport: Transport,
  path: string,
  { signal, ...query }: PageOptions = {},
): Promise<Page<Item>> {
  return transport.json("GET", path, { query, signal });
}

/** Every item of a list, fetched a page at a time. */
export async function* itemsOf<Item>(
  transport: Transport,
  path: string,
  { query, signal }: RequestOptions = {},
): AsyncGenerator<Item, void> {
  let cursor: string | undefined;
  do {
    const page: Page<Item> = await pageOf(transport, path, { ...query, cursor, signal });
    yield* page.data;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

export async function allOf<Item>(transport: Transport, path: string): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of itemsOf<Item>(transport, path)) items.push(item);
  return items;
}

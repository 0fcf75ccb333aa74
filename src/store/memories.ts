import { and, desc, eq, gte, type SQL, sql } from "drizzle-orm";
import { type Database, writeAll } from "./database.ts";
import { memories } from "./tables/memories.ts";

/** A search looks at this many of its scope's newest passages. A vector index would cost more than it saves. */
const MAX_SEARCHED = 2000;

export interface Passage {
  origin: string;
  text: string;
}
export type StoredPassage = Passage & { id: number };

/** A tenant's memories, or only those of one of its sessions or runs. */
export interface MemoryScope {
  tenantId: string;
  sessionId?: string;
  runId?: string;
}

export interface MemoryStore {
  add(owner: MemoryScope & { runId: string }, passages: Passage[]): Promise<StoredPassage[]>;
  setVectors(model: string, vectors: { id: number; vector: Float32Array }[]): Promise<void>;
  /** Best first. A term has at least three characters, and matches inside words too. */
  byWords(scope: MemoryScope, terms: string[], limit: number): Promise<StoredPassage[]>;
  /** Nearest first, among the vectors of that model. */
  byMeaning(scope: MemoryScope, model: string, vector: Float32Array, limit: number): Promise<StoredPassage[]>;
}

const passage = { id: memories.id, origin: memories.origin, text: memories.text };
const bytesOf = (vector: Float32Array): Buffer => Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);

function within({ tenantId, sessionId, runId }: MemoryScope): SQL | undefined {
  // The plus keeps SQLite from choosing the tenant's index where a narrower one serves.
  if (runId) return and(eq(memories.runId, runId), sql`+${memories.tenantId} = ${tenantId}`);
  if (sessionId) return and(eq(memories.sessionId, sessionId), sql`+${memories.tenantId} = ${tenantId}`);
  return eq(memories.tenantId, tenantId);
}

export function createMemoryStore(db: Database): MemoryStore {
  function oldestSearched(scope: MemoryScope): SQL {
    const newest = db.select({ id: memories.id }).from(memories).where(within(scope)).orderBy(desc(memories.id));
    return sql`(SELECT min(id) FROM ${newest.limit(MAX_SEARCHED)})`;
  }
  return {
    add: ({ tenantId, sessionId, runId }, passages) =>
      db
        .insert(memories)
        .values(passages.map((each) => ({ tenantId, sessionId, runId, ...each })))
        .returning(passage),
    setVectors: (model, vectors) =>
      writeAll(
        db,
        vectors.map(({ id, vector }) =>
          db
            .update(memories)
            .set({ model, vector: bytesOf(vector) })
            .where(eq(memories.id, id)),
        ),
      ),
    async byWords(scope, terms, limit) {
      if (terms.length === 0) return [];
      const match = terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" OR ");
      return db.all<StoredPassage>(sql`
        SELECT ${memories.id}, ${memories.origin}, ${memories.text}
        FROM memory_words CROSS JOIN ${memories} ON ${memories.id} = memory_words.rowid
        WHERE memory_words MATCH ${match} AND memory_words.rowid >= ${oldestSearched(scope)} AND ${within(scope)}
        ORDER BY bm25(memory_words) LIMIT ${limit}`);
    },
    byMeaning: (scope, model, vector, limit) =>
      db
        .select(passage)
        .from(memories)
        .where(
          and(
            within(scope),
            gte(memories.id, oldestSearched(scope)),
            eq(memories.model, model),
            sql`length(${memories.vector}) = ${vector.byteLength}`,
          ),
        )
        .orderBy(sql`vector_distance_cos(${memories.vector}, ${bytesOf(vector)})`)
        .limit(limit),
  };
}

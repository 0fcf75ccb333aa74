import { LegworkError } from "../../base/errors.ts";
import { sha256 } from "../../base/ids.ts";
import type { Write } from "../../store/database.ts";
import { isDuplicate } from "../../store/failures.ts";
import type { Context } from "../context.ts";
import type { Principal } from "./principal.ts";

export const IDEMPOTENCY_TTL_MS = 86_400_000;

/** The writes that record what a request made. Commit them along with the thing itself. */
export type SaveAnswer<Made> = (made: Made) => Write[];

export interface Attempt {
  principal: Principal;
  key: string;
  /** The route and the body, in a form that is the same for the same request. */
  request: string;
}

/** Calls `make` unless this key has made something before, and returns what it made either way. */
export type Once = <Made>(
  attempt: Attempt,
  make: (saveAnswer: SaveAnswer<Made>) => Promise<Made>,
) => Promise<{ made: Made; replayed: boolean }>;

export function createOnce({ store }: Context): Once {
  const underWay = new Map<string, Promise<unknown>>();

  async function recall<Made>(id: string, fingerprint: string): Promise<{ made: Made; replayed: true } | undefined> {
    const row = await store.idempotency.get(id);
    if (!row) return undefined;
    if (row.fingerprint === fingerprint) return { made: store.vault.open<Made>(row.answer), replayed: true };
    throw new LegworkError("conflict", "This Idempotency-Key was used for another request. Send a new key.", {
      field: "Idempotency-Key",
    });
  }

  async function makeOnce<Made>(
    id: string,
    fingerprint: string,
    make: (saveAnswer: SaveAnswer<Made>) => Promise<Made>,
  ): Promise<{ made: Made; replayed: boolean }> {
    const earlier = await recall<Made>(id, fingerprint);
    if (earlier) return earlier;
    let isRecorded = false;
    const saveAnswer: SaveAnswer<Made> = (made) => {
      isRecorded = true;
      return [store.idempotency.add({ id, fingerprint, answer: store.vault.seal(made), createdAt: Date.now() })];
    };
    try {
      const made = await make(saveAnswer);
      if (!isRecorded) await store.commit(saveAnswer(made));
      return { made, replayed: false };
    } catch (error) {
      // Another machine got there first, and this one's writes were undone with its record.
      const theirs = isDuplicate(error) && (await recall<Made>(id, fingerprint));
      if (theirs) return theirs;
      throw error;
    }
  }

  return async ({ principal, key, request }, make) => {
    const id = sha256(`${principal.sessionId ?? principal.tenantId}\n${key}`);
    while (underWay.has(id)) await underWay.get(id)?.catch(() => {});
    const making = makeOnce(id, store.vault.sign(`request\n${request}`), make).finally(() => underWay.delete(id));
    underWay.set(id, making);
    return making;
  };
}

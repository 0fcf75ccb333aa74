import { ApiError, ConnectionError } from "../client/index.ts";
import { randomKey } from "../client/transport.ts";
import { forget, keep, recall } from "./kept.ts";
import { inWords } from "./ui/problems.ts";

/**
 * Sends what the button `name` asks for under one idempotency key, until the server has answered. So pressing it again
 * after a lost answer, even after a reload, cannot do the work twice.
 */
export async function once<Made>(
  name: string,
  send: (options: { idempotencyKey: string }) => Promise<Made>,
): Promise<Made> {
  const slot = `key of ${name}`;
  const idempotencyKey = recall<string>(slot) ?? randomKey();
  keep(slot, idempotencyKey);
  try {
    const made = await send({ idempotencyKey });
    forget(slot);
    return made;
  } catch (error) {
    // A gateway's failure says nothing of what the server did.
    const isLost = error instanceof ConnectionError || (error instanceof ApiError && error.status >= 500);
    if (isLost) throw new Error(`${inWords(error)} Press the button again: nothing will be done twice.`);
    if (!(error instanceof ApiError && error.details?.field === "Idempotency-Key")) throw error;
    forget(slot);
    throw new Error("Your earlier press did arrive, and was started. Look at it first; press again to start this too.");
  }
}

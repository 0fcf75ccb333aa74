import type { LiveInput } from "../../contract/live.ts";

const MAX_BATCH = 500;

const isMove = (input: LiveInput | undefined): boolean => input?.type === "mouse" && input.op === "move";

/** Sends input in order, one request at a time. Of the pointer moves that pile up meanwhile, only the last is kept. */
export function createInputQueue(
  send: (events: LiveInput[]) => Promise<unknown>,
  onError: (error: unknown) => void,
): (input: LiveInput) => void {
  const waiting: LiveInput[] = [];
  let sending = false;
  async function drain(): Promise<void> {
    sending = true;
    while (waiting.length > 0) await send(waiting.splice(0, MAX_BATCH)).catch(onError);
    sending = false;
  }
  return (input) => {
    if (isMove(input) && isMove(waiting.at(-1))) waiting.pop();
    waiting.push(input);
    if (!sending) void drain();
  };
}

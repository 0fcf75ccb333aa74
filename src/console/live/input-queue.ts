import type { LiveInput } from "../../contract/live.ts";

const MAX_BATCH = 500;

const isMove = (input: LiveInput | undefined): boolean => input?.type === "mouse" && input.op === "move";

/** Sends input in order, one request at a time. Pointer moves and turns of the wheel that pile up become one. */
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
    const last = waiting.at(-1);
    if (isMove(input) && isMove(last)) waiting.pop();
    if (input.type === "wheel" && last?.type === "wheel") {
      last.deltaX += input.deltaX;
      last.deltaY += input.deltaY;
    } else waiting.push(input);
    if (!sending) void drain();
  };
}

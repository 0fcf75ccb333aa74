import { LegworkError } from "../../base/errors.ts";
import type { ChatView } from "../../browser/view/chat.ts";
import type { ChatReply } from "./reply.ts";

type Signs = ChatView["signs"];

/** How long a reply must stand unchanged to count as finished. */
const QUIET_MS = {
  /** The page showed that it was writing, and no longer does. */
  signalled: { closed: 300, prose: 1500, open: 3000 },
  /** The page gives no sign, so a pause must be told from the end by its length. */
  unsignalled: { closed: 3500, prose: 6000, open: 10_000 },
  /** A sign may be stuck, or may mean something else. */
  despite: { plain: 45_000, faint: 12_000 },
};
/** The last words may be drawn a little after the sign has gone. */
const LAG_MS = 1000;
const NO_REPLY_MS = 180_000;

function shapeOf({ blocks }: ChatReply): "closed" | "prose" | "open" {
  if (blocks.some((block) => "fault" in block && block.open)) return "open";
  return blocks.length > 0 ? "closed" : "prose";
}

/** Tells, look by look, whether one reply is finished. `idle` are the signs that the page shows even at rest. */
export function createReplyWatch(idle: Signs): (reply: ChatReply, signs: Signs, now: number) => boolean {
  let last: { state: unknown; since: number } | undefined;
  let signalledAt = Number.NEGATIVE_INFINITY;
  return (reply, signs, now) => {
    const busy = (["plain", "faint"] as const).find((kind) => signs[kind].some((sign) => !idle[kind].includes(sign)));
    const isEmpty = !reply.text && reply.blocks.length === 0;
    // Typing dots that vanish at the first word do not show when the reply ends.
    if (busy === "plain" && !isEmpty) signalledAt = now;
    const state = { reply, isWriting: busy === "plain" };
    if (!last || !Bun.deepEquals(state, last.state)) last = { state, since: now };
    const quiet = now - last.since;
    const wasSignalled = last.since - signalledAt <= LAG_MS;
    if (isEmpty && busy !== "plain" && quiet > NO_REPLY_MS)
      throw new LegworkError("model_failed", `The chat gave no reply in ${NO_REPLY_MS / 1000} s.`);
    const needed = busy ? QUIET_MS.despite[busy] : QUIET_MS[wasSignalled ? "signalled" : "unsignalled"][shapeOf(reply)];
    return !isEmpty && quiet >= needed;
  };
}

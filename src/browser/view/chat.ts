import type { ChatView } from "../../page/chat/types.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames, stateOf } from "./frames.ts";

export { type ChatInput, type ChatLine, type ChatView, LOST_MARKUP } from "../../page/chat/types.ts";

/** The frame with the likeliest chat input. One at a time, so that no two give out the same ref. */
export async function readChat(tab: Tab, known: string | null): Promise<ChatView> {
  const frames = await readyFrames(tab);
  let best = await tab.main.call("readChat", known);
  for (const frame of frames) {
    if (frame === tab.main || (await stateOf(frame)) === "hidden") continue;
    const view = await inFrame(frame, () => frame.call("readChat", known));
    if (view?.input && view.input.score > (best.input?.score ?? -1)) best = view;
  }
  return best;
}

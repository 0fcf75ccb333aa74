import { unlessAborted } from "../../base/deadline.ts";
import type { Picture } from "../../browser/types.ts";
import { PICTURE_TOKENS } from "../../models/types.ts";
import { canSee, observe, type RunContext } from "../context.ts";
import type { PageSeen, TraceStep } from "../trace.ts";
import { awaitWrites } from "../writes/waiting.ts";

/** A field may save itself after a pause, and the model should see what came of that. */
const PAUSE_MS = 2500;
const SNAPSHOT_TOKENS = 2000;
const MIN_SNAPSHOT_TOKENS = 500;
/** With a model that takes large prompts, the page grows to this share of the room. */
const LARGE_SHARE = 0.3;

export const snapshotTokens = (room: number): number => Math.max(SNAPSHOT_TOKENS, room * LARGE_SHARE);

/** What a model is shown of the browser. */
export interface View {
  page: PageSeen;
  /** The snapshot, or in vision mode the page's bare text. */
  text: string;
  picture?: Picture;
}

const callsForPicture = ({ action, outcome }: TraceStep): boolean =>
  action.type === "look" || action.type === "click_at" || (!outcome.result.ok && "target" in action);

/** `room` is the tokens left for the page. In `auto` a picture is added only where text cannot serve. */
export async function look(run: RunContext, room: number, latest: TraceStep[]): Promise<View> {
  const { driver, host, request } = run;
  await awaitWrites(run, { unsentMs: PAUSE_MS });
  const page = await observe(run, request.learn !== false);
  const isVision = request.mode === "vision";
  const hasPicture = isVision || (canSee(run) && (page.needsVision || latest.some(callsForPicture)));
  const left = hasPicture ? room - PICTURE_TOKENS : room;
  const tokens = Math.floor(Math.max(MIN_SNAPSHOT_TOKENS, Math.min(snapshotTokens(left), left)));
  const text = isVision
    ? page.text
    : (await unlessAborted(driver.snapshot({ view: "page", tokens }), host.signal)).text;
  return { page, text, picture: hasPicture ? await unlessAborted(driver.screenshot(), host.signal) : undefined };
}

import { unlessAborted } from "../../base/deadline.ts";
import { isRecord } from "../../base/json.ts";
import { stringsIn } from "../../base/templates.ts";
import type { Picture } from "../../browser/types.ts";
import { targetSchema } from "../../contract/actions.ts";
import type { Failure } from "../../contract/errors.ts";
import { PICTURE_TOKENS } from "../../models/types.ts";
import { holdsName } from "../../text/phrases.ts";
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

/** Whether an error already lists what to use instead, so that a picture would add nothing. */
function offersAlternative({ code, details }: Failure, target: unknown): boolean {
  const { closest, candidates, options } = isRecord(details) ? details : {};
  const name = targetSchema.safeParse(target).data?.name;
  if (code !== "target_not_found") return [candidates, options].some((list) => Array.isArray(list) && list.length > 0);
  return name !== undefined && stringsIn(closest).some((control) => isCalled(control, name));
}

/** Whether a control, as a snapshot writes it, has a name that holds another or is held by it. */
function isCalled(control: string, name: string): boolean {
  const own = /"(.+)"/.exec(control)?.[1];
  return own !== undefined && (holdsName(own, name) || holdsName(name, own));
}

function callsForPicture({ action, outcome: { result } }: TraceStep): boolean {
  if (action.type === "look" || "x" in action || "points" in action) return true;
  return !result.ok && "target" in action && !offersAlternative(result.error, action.target);
}

/** `room` is the tokens left for the page. In `auto` a picture is added only where text cannot serve. */
export async function look(run: RunContext, room: number, latest: TraceStep[]): Promise<View> {
  const { driver, host, request } = run;
  await awaitWrites(run, { unsentMs: PAUSE_MS });
  const page = await observe(run, request.learn !== false);
  const isVision = request.mode === "vision";
  const hasPicture = isVision || (canSee(run) && (page.needsVision || latest.some(callsForPicture)));
  const left = hasPicture ? room - PICTURE_TOKENS : room;
  const tokens = Math.floor(Math.max(MIN_SNAPSHOT_TOKENS, Math.min(snapshotTokens(left), left)));
  const options = { view: "page", tokens, leavesConsent: request.approve === "all" } as const;
  const text = isVision ? page.text : (await unlessAborted(driver.snapshot(options), host.signal)).text;
  return { page, text, picture: hasPicture ? await unlessAborted(driver.screenshot(), host.signal) : undefined };
}

import { unlessAborted } from "../../base/deadline.ts";
import type { Picture } from "../../browser/types.ts";
import { observe, type RunContext } from "../context.ts";
import type { PageSeen } from "../trace.ts";

const SNAPSHOT_TOKENS = 2000;
const MIN_SNAPSHOT_TOKENS = 500;

/** What a model is shown of the browser. */
export interface View {
  page: PageSeen;
  /** The snapshot, or in vision mode the page's bare text. */
  text: string;
  picture?: Picture;
}

/** `room` is the tokens left for the page. In `auto` a picture is added only where text cannot serve. */
export async function look(run: RunContext, room: number, afterFailure: boolean): Promise<View> {
  const { driver, host, request, services } = run;
  const page = await observe(run);
  const isVision = request.mode === "vision";
  const tokens = Math.floor(Math.max(MIN_SNAPSHOT_TOKENS, Math.min(SNAPSHOT_TOKENS, room)));
  const text = isVision
    ? page.text
    : (await unlessAborted(driver.snapshot({ view: "page", tokens }), host.signal)).text;
  const helps = (page.needsVision || afterFailure) && services.models.providers.some(({ vision }) => vision);
  return { page, text, picture: isVision || helps ? await unlessAborted(driver.screenshot(), host.signal) : undefined };
}

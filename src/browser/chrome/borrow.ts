import type { CDPSession } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";

/** The id of the user's one tab whose address or title holds some text. */
export async function findTab(send: CDPSession["send"], text: string): Promise<string> {
  const { targetInfos } = await send("Target.getTargets", { filter: [{ type: "page" }] });
  const matches = targetInfos.filter(
    ({ url, title }) => /^https?:/.test(url) && `${url}\n${title}`.toLowerCase().includes(text.toLowerCase()),
  );
  const [only, second] = matches;
  if (!only) throw new LegworkError("target_not_found", `No tab has "${text}" in its address or title.`);
  if (!second) return only.targetId;
  const listed = matches.map(({ url }) => url).join(", ");
  throw new LegworkError("target_ambiguous", `Several tabs have "${text}" in their address or title: ${listed}`);
}

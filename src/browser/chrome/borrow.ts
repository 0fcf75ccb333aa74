import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import type { Tab } from "../tabs/tab.ts";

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

/** Does for a page that has loaded already what its loading would have done, without loading it again. */
export async function catchUp(tab: Tab): Promise<void> {
  const enter = ({
    frame: { id, parentId, url, urlFragment = "", securityOrigin },
    childFrames = [],
  }: Protocol.Page.FrameTree): void => {
    tab.frames.moveTo(tab.session, id, parentId);
    Object.assign(tab.frames.get(id) ?? {}, { url: url + urlFragment, origin: securityOrigin });
    childFrames.forEach(enter);
  };
  enter((await tab.send("Page.getFrameTree")).frameTree);
  // The page script must be there before the hook greets it.
  await tab.main.call("begin");
  await tab.send("Runtime.evaluate", { expression: tab.owner.chrome.scripts.hook });
}

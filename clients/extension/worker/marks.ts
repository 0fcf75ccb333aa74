// A handed-over tab is marked by a tab group, and by a badge on the extension's button.
import { browser } from "wxt/browser";
import { ignore } from "../ignore.ts";
import type { HandOver } from "../state.ts";

const NO_GROUP = -1;
const TITLE = "Legwork";

/** Chrome clears a tab's badge with each page, so this is called then too. */
export async function showBadge(tabId: number, { questions }: HandOver): Promise<void> {
  const isAsking = questions.some(({ isFrame }) => !isFrame);
  await Promise.allSettled([
    browser.action.setBadgeText({ tabId, text: isAsking ? "?" : "ON" }),
    browser.action.setBadgeBackgroundColor({ tabId, color: "#c2410c" }),
  ]);
}

/** Gives the group that the tab was in. A pinned tab stays as it is, since a group would unpin it. A popup window has none. */
export async function markTab(tabId: number): Promise<number | undefined> {
  const { pinned, groupId: former, windowId } = await browser.tabs.get(tabId);
  if (pinned) return undefined;
  if (former !== NO_GROUP) await browser.tabs.ungroup(tabId);
  // Without its window named, the tab would move to whichever one has the focus.
  const grouped = browser.tabs.group({ tabIds: tabId, createProperties: { windowId } });
  await grouped.then((id) => browser.tabGroups.update(id, { title: TITLE, color: "orange" })).catch(ignore);
  return former === NO_GROUP ? undefined : former;
}

export async function markOpened(tabId: number, handOver: HandOver): Promise<void> {
  const [opener, opened] = await Promise.all([browser.tabs.get(handOver.tabId), browser.tabs.get(tabId)]);
  await showBadge(tabId, handOver);
  if (opener.groupId !== NO_GROUP && opener.windowId === opened.windowId)
    await browser.tabs.group({ tabIds: tabId, groupId: opener.groupId }).catch(ignore);
}

export async function unmark({ tabId, opened, formerGroup, isRelayed }: HandOver): Promise<void> {
  if (!isRelayed) return;
  const ids = [tabId, ...opened];
  await Promise.allSettled(
    ids.flatMap((id) => [browser.action.setBadgeText({ tabId: id, text: "" }), browser.tabs.ungroup(id)]),
  );
  if (formerGroup !== undefined) await browser.tabs.group({ tabIds: tabId, groupId: formerGroup }).catch(ignore);
}

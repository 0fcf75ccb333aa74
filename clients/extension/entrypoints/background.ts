import { browser } from "wxt/browser";
import { defineBackground } from "wxt/utils/define-background";
import type { Order, Receipt } from "../orders.ts";
import { followNewTabs, updateRule } from "../relay/new-tabs.ts";
import { CAN_RELAY } from "../state.ts";
import { HandOvers } from "../worker/hand-overs.ts";
import { showBadge } from "../worker/marks.ts";

// Listeners are added at once, since the event that woke the worker would be lost otherwise.
export default defineBackground(() => {
  const restored = HandOvers.restore();
  /** One at a time, so that a double click hands a tab over once. Stop waits for nothing. */
  let obeyed: Promise<unknown> = restored;

  browser.runtime.onMessage.addListener((order: Order, sender, answer: (receipt: Receipt) => void) => {
    if (!sender.url?.startsWith(`${location.origin}/`)) return false;
    const done = (order.type === "stop" ? restored : obeyed).then(async () => (await restored).obey(order));
    obeyed = Promise.allSettled([obeyed, done]);
    done.then(
      () => answer({}),
      (error: Error) => answer({ error: error.message }),
    );
    return true;
  });
  // An open panel and the alarm only wake the worker.
  browser.runtime.onConnect.addListener(() => {});
  browser.alarms.onAlarm.addListener(() => {});
  browser.tabs.onRemoved.addListener(async (tabId) => (await restored).tabClosed(tabId));
  if (!CAN_RELAY) return;

  browser.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) =>
    (await restored).holding(sourceTabId)?.add(tabId),
  );
  browser.tabs.onUpdated.addListener(async (tabId, { status }) => {
    const state = status && (await restored).holding(tabId)?.state;
    if (state) await showBadge(tabId, state);
  });
  followNewTabs();
  void updateRule();
});

import type { CDPSession } from "puppeteer";
import type { Deed } from "../../page/record/types.ts";
import type { Tab } from "../tabs/tab.ts";

/** A page's own `history.back()` is not announced, but it follows a press at once. */
const AFTER_PRESS_MS = 500;

/**
 * In a window of their own a person uses Chrome's address bar and buttons. Those are the navigations that no page asked
 * for. Gives the function that stops watching.
 */
export function watchTravel(
  session: CDPSession,
  tab: Tab,
  person: { lastPressAt(): number; cameFrom(): string | undefined; went(action: Deed["action"]): void },
): () => void {
  let wasAsked = false;
  const asked = ({ frameId, disposition }: { frameId: string; disposition: string }): void => {
    wasAsked ||= frameId === tab.id && disposition === "currentTab";
  };
  const started = ({
    frameId,
    url,
    navigationType,
  }: {
    frameId: string;
    url: string;
    navigationType: string;
  }): void => {
    if (frameId !== tab.id) return;
    const isPagesOwn = wasAsked;
    wasAsked = false;
    const isPopupsFirst = tab.opener !== undefined && tab.main.url === "about:blank";
    if (isPagesOwn || isPopupsFirst || !/^https?:/.test(url)) return;
    const isThroughHistory = /^(?:history|restore)/.test(navigationType);
    if (isThroughHistory && performance.now() - person.lastPressAt() < AFTER_PRESS_MS) return;
    if (navigationType.startsWith("reload")) person.went({ type: "reload" });
    else if (isThroughHistory && url === person.cameFrom()) person.went({ type: "back" });
    else if (tab.opener && !tab.main.url.startsWith("http")) person.went({ type: "tab", op: "open", url });
    else person.went({ type: "goto", url });
  };
  session.on("Page.frameRequestedNavigation", asked);
  session.on("Page.frameStartedNavigating", started);
  return () => {
    session.off("Page.frameRequestedNavigation", asked);
    session.off("Page.frameStartedNavigating", started);
  };
}

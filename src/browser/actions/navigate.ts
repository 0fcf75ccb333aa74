import { unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import { ResendRefused, refusalOf } from "../tabs/rules.ts";
import type { Tab } from "../tabs/tab.ts";
import { beginInFrames, NAVIGATION_MS, settle } from "./settle.ts";
import { quote, type Step } from "./step.ts";

const HISTORY_START_MS = 2000;
const failed = (message: string): LegworkError => new LegworkError("navigation_failed", message);

/** An address as people give it: whole, with no scheme, or as a path on the current site. */
function addressOf(step: Step, given: string): URL {
  const text = given.trim();
  const local = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?([/?#]|$)/.test(text);
  const bare = local || /^[\p{L}\d-]+(\.[\p{L}\d-]+)+(:\d+)?([/?#]|$)/u.test(text);
  const base = /^[/?#]/.test(text) ? step.tabs.active?.main.url : undefined;
  const url = URL.parse(
    bare ? `${local ? "http" : "https"}://${text}` : text,
    base?.startsWith("http") ? base : undefined,
  );
  if (!url) throw failed(`${quote(given)} is not an address; give one such as https://example.com/.`);
  const refusal = refusalOf(url, [step.tabs.setup.allowedDomains, step.options.allowedDomains]);
  if (refusal) throw refusal;
  return url;
}

async function giveUp(tab: Tab, url: string, ms: number): Promise<never> {
  await tab.send("Page.stopLoading");
  tab.main.enter("idle");
  throw new LegworkError("timeout", `${URL.parse(url)?.host} did not answer within ${ms / 1000} s.`);
}

export async function open(step: Step, given: string): Promise<void> {
  const { href } = addressOf(step, given);
  const tab = await step.tab();
  const limit = step.limit(NAVIGATION_MS);
  const { documents } = tab;
  step.tabs.toReopen = undefined;
  if (href.includes("#")) beginInFrames(tab);
  const navigation = unlessAborted(tab.send("Page.navigate", { url: href }, limit), step.signal);
  const { errorText, loaderId } = await within(limit, navigation, () => giveUp(tab, href, limit));
  // The answer can come ahead of the events that tell of the new document.
  if (loaderId && !errorText)
    await step.tabs.until(() => tab.documents > documents || tab.ended.aborted, limit, step.signal);
  if (errorText && errorText !== "net::ERR_ABORTED" && errorText !== "net::ERR_HTTP_RESPONSE_CODE_FAILURE")
    tab.navigationFailed(href, errorText);
  await settle(step);
  if (errorText === "net::ERR_ABORTED" && step.files.length === 0 && tab.documents === documents) {
    throw failed(`${quote(href)} gave no page, so the tab stayed where it was.`);
  }
  if (tab.documents > documents && (tab.status ?? 0) >= 500)
    throw failed(`${new URL(href).host} answered with the error ${tab.status}.`).because("error_page");
}

export const goto = (step: Step, { url }: ActionOf<"goto">): Promise<void> => open(step, url);

/** Runs a move through history. Where it would send a form again, the form's address is fetched plainly instead. */
async function withoutResending(step: Step, tab: Tab, move: () => Promise<unknown>): Promise<void> {
  const { documents } = tab;
  const { url } = tab.main;
  beginInFrames(tab);
  step.tabs.rules.noPosts = true;
  try {
    await move();
    const begun = (): boolean =>
      tab.main.phase === "fetching" ||
      tab.documents > documents ||
      tab.main.url !== url ||
      step.tabs.journal.failure !== undefined;
    await step.tabs.until(begun, HISTORY_START_MS, step.signal);
    await settle(step);
  } catch (error) {
    if (!(error instanceof ResendRefused)) throw error;
    step.tabs.journal.failure = undefined;
    step.tabs.journal.exchanges.length = 0;
    step.notes.push("That page came from a form, so it was loaded without sending the form again.");
    await open(step, error.url);
  } finally {
    step.tabs.rules.noPosts = false;
  }
}

export async function travel(step: Step, by: -1 | 1): Promise<void> {
  const tab = await step.tab();
  const { currentIndex, entries } = await tab.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + by];
  if (!entry?.url.startsWith("http")) throw failed(`This tab has no page to go ${by < 0 ? "back" : "forward"} to.`);
  await withoutResending(step, tab, () => tab.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
}

export async function reload(step: Step): Promise<void> {
  const tab = await step.tab();
  await withoutResending(step, tab, () => tab.send("Page.reload"));
}

export async function manageTabs(step: Step, { op, url, index }: ActionOf<"tab">): Promise<void> {
  const { tabs } = step;
  const current = await step.tab();
  if (op === "open") {
    if (url) addressOf(step, url);
    await tabs.open();
    return url ? open(step, url) : undefined;
  }
  const tab = index === undefined ? current : tabs.list[index];
  if (!tab)
    throw new LegworkError("target_not_found", `There is no tab ${index}; they run from 0 to ${tabs.list.length - 1}.`);
  if (op === "focus") tabs.active = tab;
  else {
    // Closing its last window would end a full Chrome.
    if (tabs.list.length === 1) await tabs.open();
    await tabs.close(tab);
  }
  tabs.changed();
  await (await step.tab()).send("Page.bringToFront");
}

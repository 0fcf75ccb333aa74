// The debugger reaches a new tab only after its first request has left. So while Legwork works, that request is blocked,
// and made again once the tab is behind the gate. One of the user's own that is caught is loaded again at once.
import { browser } from "wxt/browser";
import { ignore } from "../ignore.ts";
import { pause } from "./pause.ts";

const RULE_ID = 1;
/** A page that opens a blank tab usually sends it somewhere in the same breath. */
const BLANK_MS = 100;
const FIRST_PAGE_MS = 30_000;
const BLOCKED = "net::ERR_BLOCKED_BY_CLIENT";

export interface Opener {
  /** The hosts whose pages it shows. */
  readonly hosts: Set<string>;
  holds(tabId: number): boolean;
  /** Joins a tab that one of its own has opened, and resolves once that is behind the gate. */
  adopt(tabId: number, openerTabId: number, wasBlocked: boolean): Promise<unknown>;
}

interface NewTab {
  sourceTabId?: number;
  isBlank?: boolean;
  hasSetOut?: boolean;
  /** Whether its first page was blocked. */
  firstPage: PromiseWithResolvers<boolean>;
  isPastFirstPage?: boolean;
  cleared?: Promise<void>;
}

const openers = new Set<Opener>();
const newTabs = new Map<number, NewTab>();
/** The new tabs that are still to be blocked. */
const waiting = new Set<number>();
let updated: Promise<unknown> = Promise.resolve();

async function writeRule(): Promise<void> {
  const initiatorDomains = [...new Set([...openers].flatMap(({ hosts }) => [...hosts]))];
  const open = (await browser.tabs.query({})).map(({ id = browser.tabs.TAB_ID_NONE }) => id);
  const excludedTabIds = [browser.tabs.TAB_ID_NONE, ...open.filter((id) => !waiting.has(id))];
  const condition = { initiatorDomains, excludedTabIds, resourceTypes: ["main_frame" as const] };
  const addRules = initiatorDomains.length > 0 ? [{ id: RULE_ID, action: { type: "block" as const }, condition }] : [];
  await browser.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE_ID], addRules });
}

export function updateRule(): Promise<unknown> {
  updated = updated.then(writeRule).catch(console.error);
  return updated;
}

export function watchOpener(opener: Opener): Disposable {
  openers.add(opener);
  return { [Symbol.dispose]: () => void (openers.delete(opener) && updateRule()) };
}

async function clear(tabId: number, tab: NewTab): Promise<void> {
  await Promise.race([pause(BLANK_MS), tab.firstPage.promise]);
  const staysBlank = tab.isBlank !== false && !tab.hasSetOut;
  const wasBlocked = !staysBlank && (await Promise.race([tab.firstPage.promise, pause(FIRST_PAGE_MS)]));
  const { sourceTabId = browser.tabs.TAB_ID_NONE } = tab;
  await [...openers].find((opener) => opener.holds(sourceTabId))?.adopt(tabId, sourceTabId, wasBlocked);
  waiting.delete(tabId);
  await updateRule();
}

/** The debugger's reload sends a form without asking. It has not been sent before. */
async function loadAgain(tabId: number): Promise<void> {
  await browser.debugger.sendCommand({ tabId }, "Page.reload").catch(() => browser.tabs.reload(tabId));
}

function noteNew(tabId: number): NewTab | undefined {
  if (openers.size > 0 && !newTabs.has(tabId)) {
    const tab: NewTab = { firstPage: Promise.withResolvers() };
    newTabs.set(tabId, tab);
    waiting.add(tabId);
    tab.cleared = clear(tabId, tab).catch(console.error);
  }
  return newTabs.get(tabId);
}

export function followNewTabs(): void {
  const { tabs, webNavigation } = browser;
  tabs.onCreated.addListener(({ id }) => void (id !== undefined && noteNew(id)));
  tabs.onRemoved.addListener((tabId) => {
    newTabs.get(tabId)?.firstPage.resolve(false);
    newTabs.delete(tabId);
  });
  webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId, url }) => {
    Object.assign(noteNew(tabId) ?? {}, { sourceTabId, isBlank: !url || url.startsWith("about:") });
  });
  webNavigation.onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
    if (frameId === 0 && !url.startsWith("about:")) Object.assign(newTabs.get(tabId) ?? {}, { hasSetOut: true });
  });
  webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId !== 0 || url.startsWith("about:")) return;
    newTabs.get(tabId)?.firstPage.resolve(false);
    // From here on, a page that is blocked is some other extension's doing.
    Object.assign(newTabs.get(tabId) ?? {}, { isPastFirstPage: true });
  });
  webNavigation.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
    const tab = frameId === 0 ? newTabs.get(tabId) : undefined;
    tab?.firstPage.resolve(error === BLOCKED);
    if (!tab || error !== BLOCKED || tab.isPastFirstPage) return;
    tab.isPastFirstPage = true;
    tab.cleared?.then(() => loadAgain(tabId)).catch(ignore);
  });
}

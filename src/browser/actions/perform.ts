import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError, messageOf } from "../../base/errors.ts";
import { ACTION_TRAITS, type Action, type ActionResult, RAISES_DIALOGS } from "../../contract/actions.ts";
import { lastHopOf } from "../exchanges.ts";
import { GoneError } from "../tabs/frame.ts";
import { Journal } from "../tabs/journal.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { ActOptions, DialogFacts, Exchange, Outcome } from "../types.ts";
import { isPdf, pdfText } from "../view/pdf.ts";
import { handle } from "./handlers.ts";
import { open } from "./navigate.ts";
import { Step, Vetoed } from "./step.ts";

const MAX_NOTED = 3;

/** The message is given whole: cutting it could leave half a secret, which redaction would miss. */
function dialogNote({ type, message, accepted }: DialogFacts, action: Action): string {
  const hint =
    accepted || !RAISES_DIALOGS.includes(action.type) ? "" : "; give the action a `dialog` answer to accept it";
  const article = type === "alert" ? "An" : "A";
  const quoted = message ? ` (${JSON.stringify(message)})` : "";
  return `${article} ${type} dialog${quoted} was ${accepted ? "accepted" : "dismissed"}${hint}.`;
}

function requestNotes(exchanges: Exchange[]): string[] {
  const hasFailed = ({ state, status = 0, method, kind }: Exchange): boolean =>
    status >= 400 || (state === "failed" && (method !== "GET" || kind === "script"));
  const note = ({ method, url, status }: Exchange): string =>
    `The request ${method} ${URL.parse(url)?.pathname} ${status ? `was answered with ${status}` : "failed"}.`;
  const own = exchanges.filter(({ isBackground, isAbandoned }) => !isBackground && !isAbandoned);
  return own.map(lastHopOf).filter(hasFailed).slice(0, MAX_NOTED).map(note);
}

function failureOf(error: unknown, tabs: Tabs): LegworkError {
  if (error instanceof LegworkError) return error;
  const { gone } = tabs.chrome.process;
  if (gone.aborted) return gone.reason;
  if (error instanceof GoneError)
    return new LegworkError(
      "target_stale",
      "The page changed in the middle of the action; look again before going on.",
    );
  return new LegworkError("internal", `The browser could not do that: ${messageOf(error).slice(0, 300)}`);
}

/** Goes back to the page that was lost to a crash, or to closing an idle browser. If it will not load, the tab stays blank. */
export async function reopen(step: Step): Promise<void> {
  await step.tabs.current();
  const url = step.tabs.toReopen;
  if (!url) return;
  await open(new Step(step.tabs, { type: "goto" }, step.options), url).catch(() => undefined);
  step.tabs.journal = new Journal(step.tabs.journal.answer);
}

async function notePdf(step: Step): Promise<void> {
  const file = step.files.at(-1);
  const path = file && (await step.options.files.pathOf(file.name));
  if (!file || !path || !(await isPdf(path))) return;
  let text: Promise<string> | undefined;
  step.tabs.pdf = { file, text: () => (text ??= pdfText(path)) };
}

async function run(step: Step, action: Action): Promise<unknown> {
  const { tabs } = step;
  await (action.type === "goto" ? tabs.current() : reopen(step));
  const savesShown = action.type === "download" && !action.target && !action.url;
  // Looking leaves an open PDF open, and can be tried again if the page changes under it.
  const { onlyLooks } = ACTION_TRAITS[action.type];
  if (!onlyLooks && !savesShown) tabs.pdf = undefined;
  const work = (): Promise<unknown> => handle(step, action.type, action);
  const text = await work().catch((error: unknown) =>
    error instanceof GoneError && onlyLooks ? work() : Promise.reject(error),
  );
  if (!onlyLooks && action.type !== "download") await notePdf(step);
  return text;
}

/** Does one action and reports what came of it. */
export async function perform(tabs: Tabs, action: Action, options: ActOptions): Promise<Outcome> {
  const before = { tab: tabs.active, documents: tabs.active?.documents, tabs: tabs.list.length };
  if (!options.keepsJournal) tabs.journal = new Journal(action.dialog, tabs.journal);
  // What an action set off may leave only during the wait that follows it.
  const hold = ACTION_TRAITS[action.type].onlyLooks || options.keepsJournal ? tabs.rules.hold : options.hold;
  tabs.rules = { allowedDomains: options.allowedDomains, denyDownloads: options.downloads === "deny", hold };
  tabs.acting = true;
  const step = new Step(tabs, action, options);
  let text: unknown;
  let failure: LegworkError | undefined;
  try {
    text = await unlessAborted(run(step, action), options.signal);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof Vetoed) throw error.cause;
    failure = failureOf(error, tabs);
  } finally {
    tabs.acting = false;
    tabs.journal.answer = undefined;
  }

  const { active, journal } = tabs;
  const pageChangedTab = active !== before.tab && action.type !== "tab";
  const notes = [
    ...step.notes,
    ...journal.dialogs.slice(0, MAX_NOTED).map((dialog) => dialogNote(dialog, action)),
    ...journal.blockedPopups
      .slice(0, MAX_NOTED)
      .map((why) => `A popup that the page opened by itself was blocked: ${why}`),
    ...requestNotes(journal.exchanges),
    pageChangedTab && tabs.list.length > before.tabs && "A new tab opened and is now active.",
    pageChangedTab && tabs.list.length < before.tabs && "The tab closed.",
    step.stillLoading && "The page is still loading.",
  ].filter((note) => typeof note === "string");
  const said = typeof text === "string" ? text : notes.join(" ") || undefined;
  const file = step.files.at(-1);
  const result: ActionResult = failure
    ? { ok: false, error: failure.toFailure() }
    : {
        ok: true,
        ...(said !== undefined && { text: said }),
        ...(file && { file }),
        ...(step.rows && { rows: step.rows }),
      };
  return {
    result,
    exchanges: journal.exchanges,
    glimpses: journal.glimpses,
    ...(step.hasMore && { hasMore: true }),
    dialogs: journal.dialogs,
    ...(step.shown !== undefined && { shown: step.shown }),
    ...(step.addsChoice && { addsChoice: true }),
    files: step.files,
    stillLoading: step.stillLoading,
    ...(step.target && { target: step.target }),
    url: active?.main.url ?? "about:blank",
    navigated: active !== before.tab || active?.documents !== before.documents,
  };
}

import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError, messageOf } from "../../base/errors.ts";
import type { Action, ActionResult } from "../../contract/actions.ts";
import { GoneError } from "../tabs/frame.ts";
import { Journal } from "../tabs/journal.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { ActOptions, DialogFacts, Outcome, RequestFacts } from "../types.ts";
import { isPdf, pdfText } from "../view/pdf.ts";
import { handle } from "./handlers.ts";
import { open } from "./navigate.ts";
import { Step, Vetoed } from "./step.ts";

/** These only look, so an open PDF stays open, and they can be tried again if the page changes under them. */
const LOOKING = new Set(["read", "find", "wait", "screenshot", "pdf"]);
const MAX_NOTED = 3;

/** The message is given whole: cutting it could leave half a secret, which redaction would miss. */
function dialogNote({ type, message, accepted }: DialogFacts): string {
  const hint = accepted ? "" : "; give the action a `dialog` answer to accept it";
  return `${type === "alert" ? "An" : "A"} ${type} dialog${message ? ` (${JSON.stringify(message)})` : ""} was ${accepted ? "accepted" : "dismissed"}${hint}.`;
}

function requestNotes(requests: RequestFacts[]): string[] {
  const failed = requests.filter(
    ({ state, status, method, kind }) =>
      (status ?? 0) >= 400 || (state === "failed" && (method !== "GET" || kind === "script")),
  );
  return failed
    .slice(0, MAX_NOTED)
    .map(
      ({ method, url, status }) =>
        `The request ${method} ${URL.parse(url)?.pathname} ${status ? `was answered with ${status}` : "failed"}.`,
    );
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

/** Goes back to the page that a crash or an idle spell took away. If it will not load, the tab stays blank. */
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
  if (!LOOKING.has(action.type) && !savesShown) tabs.pdf = undefined;
  const work = (): Promise<unknown> => handle(step, action.type, action);
  const text = await work().catch((error: unknown) =>
    error instanceof GoneError && LOOKING.has(action.type) ? work() : Promise.reject(error),
  );
  if (!LOOKING.has(action.type) && action.type !== "download") await notePdf(step);
  return text;
}

/** Does one action and reports what came of it. */
export async function perform(tabs: Tabs, action: Action, options: ActOptions): Promise<Outcome> {
  const before = { tab: tabs.active, documents: tabs.active?.documents, tabs: tabs.list.length };
  tabs.journal = new Journal(action.dialog, tabs.journal.dialogs);
  tabs.rules = { allowedDomains: options.allowedDomains, denyDownloads: options.downloads === "deny" };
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
  // A page that has just loaded asks for much that is no part of the action; its own document still counts.
  const requests = journal.requests.filter(({ url, kind }) => kind === "document" || !step.background.has(url));
  const notes = [
    ...step.notes,
    ...journal.dialogs.slice(0, MAX_NOTED).map(dialogNote),
    ...requestNotes(requests),
    active !== before.tab &&
      action.type !== "tab" &&
      tabs.list.length !== before.tabs &&
      (tabs.list.length > before.tabs ? "A new tab opened and is now active." : "The tab closed."),
    step.stillLoading && "The page is still loading.",
  ].filter((note) => typeof note === "string");
  const said = typeof text === "string" ? text : notes.join(" ") || undefined;
  const file = step.files.at(-1);
  const result: ActionResult = failure
    ? { ok: false, error: failure.toFailure() }
    : { ok: true, ...(said !== undefined && { text: said }), ...(file && { file }) };
  return {
    result,
    requests,
    dialogs: [...journal.dialogs],
    files: step.files,
    stillLoading: step.stillLoading,
    ...(step.target && { target: step.target }),
    url: active?.main.url ?? "about:blank",
    navigated: active !== before.tab || active?.documents !== before.documents,
  };
}

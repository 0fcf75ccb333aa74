import type { CDPSession } from "puppeteer";
import type { LegworkError } from "../../base/errors.ts";
import type { DialogAnswer } from "../../contract/actions.ts";
import type { DialogFacts, RequestFacts } from "../types.ts";
import type { Tab } from "./tab.ts";

const MAX_ENTRIES = 200;
const MAX_BODY = 20_000;

/** What the pages did from the start of one action to the start of the next. */
export class Journal {
  readonly began = performance.now();
  readonly requests: RequestFacts[] = [];
  readonly dialogs: DialogFacts[] = [];
  /** Scripts and style sheets on their way, which the hook cannot see. */
  readonly assets = new Set<string>();
  /** Why a tab's navigation was refused or failed. */
  failure: LegworkError | undefined;
  /** When the page last promised a tab or a download that has not shown up yet. */
  promised: { tab?: number | undefined; download?: number | undefined } = {};

  constructor(public answer?: DialogAnswer) {}

  get isBusy(): boolean {
    return this.assets.size > 0 || this.requests.some(({ state }) => state === "pending");
  }
}

/** Records a tab's requests and answers its native dialogs, which would otherwise hang it. */
export function keepJournal(session: CDPSession, tab: Tab): Promise<unknown> {
  const { owner } = tab;
  const open = new Map<string, { facts: RequestFacts; frameId: string | undefined }>();

  session.on("Network.requestWillBeSent", ({ requestId, request, type, frameId, redirectResponse }) => {
    const { journal } = owner;
    const earlier = open.get(requestId)?.facts;
    if (earlier && redirectResponse) Object.assign(earlier, { state: "answered", status: redirectResponse.status });
    if (!request.url.startsWith("http")) return;
    if (type === "Script" || type === "Stylesheet") journal.assets.add(requestId);
    if (type !== "Document" && type !== "Fetch" && type !== "XHR" && type !== "Ping") return;
    const { method, url, postData } = request;
    const facts: RequestFacts = {
      method,
      url,
      kind: type === "Document" ? "document" : "script",
      state: "pending",
      ...(postData && { body: postData }),
    };
    if (type === "Document" && frameId === tab.id) tab.incoming = { posted: method !== "GET" };
    if (journal.requests.length < MAX_ENTRIES) journal.requests.push(facts);
    open.set(requestId, { facts, frameId });
  });
  session.on("Network.responseReceived", ({ requestId, response: { status } }) => {
    const request = open.get(requestId);
    if (!request) return;
    Object.assign(request.facts, { state: "answered", status });
    if (request.facts.kind === "document" && request.frameId === tab.id) tab.incoming.status = status;
    owner.changed();
  });
  const end = (requestId: string, state: RequestFacts["state"]): void => {
    const request = open.get(requestId);
    if (request?.facts.state === "pending") request.facts.state = state;
    open.delete(requestId);
    owner.journal.assets.delete(requestId);
    owner.changed();
  };
  session.on("Network.loadingFinished", ({ requestId }) => end(requestId, "answered"));
  session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
    const request = open.get(requestId);
    if (request?.facts.kind === "document" && !canceled && request.frameId === tab.id)
      tab.navigationFailed(request.facts.url, errorText);
    end(requestId, "failed");
  });

  session.on("Page.windowOpen", () => {
    owner.journal.promised.tab = performance.now();
  });
  session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt }) => {
    const { answer, dialogs } = owner.journal;
    const accepted = answer?.accept ?? (type === "alert" || type === "beforeunload");
    if (dialogs.length < MAX_ENTRIES) dialogs.push({ type, message, accepted, answered: answer !== undefined });
    if (type === "beforeunload" && !accepted) tab.main.enter("idle");
    // The dialog may have gone with its page.
    session
      .send("Page.handleJavaScriptDialog", { accept: accepted, promptText: answer?.text ?? defaultPrompt ?? "" })
      .catch(() => undefined);
  });
  return session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: MAX_BODY });
}

import type { CDPSession } from "puppeteer";
import type { LegworkError } from "../../base/errors.ts";
import type { DialogAnswer } from "../../contract/actions.ts";
import type { DialogFacts, RequestFacts } from "../types.ts";
import { denialByRedirect, denialIn, MAX_ANSWER_BYTES } from "./denials.ts";
import type { Tab } from "./tab.ts";

const MAX_ENTRIES = 200;
const MAX_BODY = 20_000;
/** Chrome takes in an answer that the page ignores only after a pause, and one that may not be stored never. */
const UNREAD_ANSWER_MS = 250;

const isScriptsWrite = ({ kind, method }: RequestFacts): boolean => kind === "script" && method !== "GET";

/** What the pages did from the start of one action to the start of the next. */
export class Journal {
  readonly began = performance.now();
  readonly requests: RequestFacts[] = [];
  readonly dialogs: DialogFacts[] = [];
  /** Scripts, style sheets and answers on their way, which the hook cannot see. */
  readonly assets = new Set<string>();
  /** Why a tab's navigation was refused or failed. */
  failure: LegworkError | undefined;
  /** When the page last promised a tab or a download that has not shown up yet. */
  promised: { tab?: number | undefined; download?: number | undefined } = {};

  constructor(
    public answer?: DialogAnswer,
    /** Those of the action before, which a wait may be for. */
    readonly earlierDialogs: DialogFacts[] = [],
  ) {}

  get isBusy(): boolean {
    return this.assets.size > 0 || this.requests.some(({ state }) => state === "pending");
  }
}

/** Records a tab's requests and answers its native dialogs, which would otherwise hang it. */
export function keepJournal(session: CDPSession, tab: Tab): Promise<unknown> {
  const { owner } = tab;
  const open = new Map<string, { facts: RequestFacts; frameId: string | undefined; mayDeny?: boolean }>();

  session.on("Network.requestWillBeSent", ({ requestId, request, type, frameId, redirectResponse }) => {
    const { journal } = owner;
    const earlier = open.get(requestId)?.facts;
    if (earlier && redirectResponse) {
      const denial = isScriptsWrite(earlier) ? denialByRedirect(earlier.url, request.url) : undefined;
      Object.assign(earlier, { state: "answered", status: redirectResponse.status, denial });
    }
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
  session.on("Network.responseReceived", ({ requestId, response: { status, mimeType } }) => {
    const request = open.get(requestId);
    if (!request) return;
    Object.assign(request.facts, { state: "answered", status });
    if (request.facts.kind === "document" && request.frameId === tab.id) tab.incoming.status = status;
    request.mayDeny = isScriptsWrite(request.facts) && status < 300 && mimeType.endsWith("json");
    if (request.mayDeny) {
      const { assets } = owner.journal;
      assets.add(requestId);
      setTimeout(() => assets.delete(requestId) && owner.changed(), UNREAD_ANSWER_MS).unref();
    }
    owner.changed();
  });
  const end = (requestId: string, state: RequestFacts["state"]): void => {
    const request = open.get(requestId);
    if (request?.facts.state === "pending") request.facts.state = state;
    open.delete(requestId);
    owner.journal.assets.delete(requestId);
    owner.changed();
  };
  session.on("Network.loadingFinished", async ({ requestId }) => {
    const request = open.get(requestId);
    if (request?.mayDeny) {
      // Chrome has not kept a large answer, nor one whose page has gone.
      const answer = await session.send("Network.getResponseBody", { requestId }).catch(() => undefined);
      request.facts.denial = denialIn(answer?.body ?? "");
    }
    end(requestId, "answered");
  });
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
  return session.send("Network.enable", {
    maxTotalBufferSize: 16 * MAX_ANSWER_BYTES,
    maxResourceBufferSize: MAX_ANSWER_BYTES,
    maxPostDataSize: MAX_BODY,
  });
}

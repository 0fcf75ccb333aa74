import type { Redactor } from "../base/redactor.ts";
import type { Action, ActionResult, FileInfo, Snapshot, Target } from "../contract/actions.ts";
import type { LiveFrame, LiveInput } from "../contract/live.ts";
import type { ChatView } from "../page/chat/types.ts";

export interface BrowserPool {
  /** Waits for a Chrome. Throws `too_busy` after `waitMs`, or `browser_crashed` with the cause if none will launch. */
  acquire(setup: BrowserSetup, wait?: { signal?: AbortSignal; waitMs?: number }): Promise<SessionBrowser>;
  stats(): { max: number; idle: number; inUse: number; waiting: number; launchError?: string };
  close(): Promise<void>;
}

export interface BrowserSetup {
  allowedDomains?: string[];
  blockedDomains?: string[];
  viewport?: { width: number; height: number };
  locale?: string;
  timezone?: string;
  /** An http(s) proxy URL, which may hold credentials. */
  proxy?: string;
  /** Cookies and storage to start from. With `page` in it, that page is opened again. */
  state?: BrowserState;
  /** Applied to all text and pictures that leave the browser. Secrets may be added at any time. */
  redactor: Redactor;
}

/** Plain JSON. Holds logins, so it is stored encrypted. */
export interface BrowserState {
  cookies: StoredCookie[];
  localStorage: Record<string, [key: string, value: string][]>;
  /** Where the active tab was, unless a form's POST led there. Leave it out of profiles. */
  page?: { url: string; sessionStorage: [key: string, value: string][]; nextRef: number } | undefined;
}

export interface StoredCookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  expires?: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite?: "Strict" | "Lax" | "None";
}

/** One Chrome, held by one session and destroyed on `close`. */
export interface SessionBrowser {
  readonly driver: Driver;
  /** False once Chrome has died or frozen: close it and acquire another. A crashed tab heals by itself. */
  readonly alive: boolean;
  /** Tabs that work beside the others: in a private copy of `state`, or without it on the session's own cookies. */
  openLane(state?: BrowserState): Promise<Lane>;
  saveState(): Promise<BrowserState>;
  close(): Promise<void>;
}

export interface Lane extends Driver, AsyncDisposable {
  /** More tabs on this lane's cookies. */
  openLane(): Promise<Lane>;
  tabCount(): number;
}

/** A set of tabs, one of them active. Calls take turns, except `watch` and `input`. */
export interface Driver {
  readonly url: string;
  /** Acts, then settles. A failure is a result; it throws only the signal's reason and what `beforeSend` throws. */
  act(action: Action, options: ActOptions): Promise<Outcome>;
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;
  /** The viewport in CSS pixels, with secrets painted over. */
  screenshot(format?: "jpeg" | "png"): Promise<Picture>;
  inspect(): Promise<PageFacts>;
  /** The page as a chat. `known` is the identity of the input that an earlier call found. */
  readChat(known: string | null): Promise<ChatView>;
  /** Streams the active tab until the returned function is called. */
  watch(onFrame: (frame: LiveFrame) => void): () => void;
  input(event: LiveInput): Promise<void>;
}

export interface Picture {
  bytes: Uint8Array<ArrayBuffer>;
  type: "image/jpeg" | "image/png";
  width: number;
  height: number;
}

export interface SnapshotOptions {
  /** `changes` is the difference from this driver's last snapshot, if that is shorter than the `page` (default). */
  view?: "page" | "changes" | "full";
  tokens?: number;
}

/** Where downloads go and uploads come from. */
export interface FileBox {
  /** Stores the bytes under a safe name that is still free. */
  save(name: string, content: Blob): Promise<FileInfo>;
  /** A local path that ends in the file's name, or undefined if there is no such file. */
  pathOf(name: string): Promise<string | undefined>;
}

export interface ActOptions {
  files: FileBox;
  signal?: AbortSignal;
  downloads?: "allow" | "deny";
  /** Narrows the session's `allowedDomains` for this action. */
  allowedDomains?: string[];
  /** One list for each secret in the text being typed. The field's own frame must match them all. */
  secretDomains?: string[][];
  /** Called once, when the target is found and ready and nothing has been sent: the place to approve and commit. */
  beforeSend?(intent: Intent): Promise<void>;
}

export interface Intent {
  target?: TargetFacts;
  /** False only where the page shows that nothing is sent: a plain link, a tab, a disclosure, a GET form, a field. */
  maySubmit: boolean;
}

export interface TargetFacts {
  role: string;
  name: string;
  /** The control's name or id attribute, if no other control has it. Works as a target's `field`. */
  field?: string;
  /** An input's type, such as date or password. */
  inputType?: string;
  href?: string;
  /** Which of its document's forms it belongs to; the number lasts as long as the form. */
  form?: number;
  /** For a radio or checkbox: its group's caption, or else its name attribute. */
  group?: string;
  /** Targets that find just this element now, best first, never by position. Empty if only position does. */
  locators: Target[];
  /** Set if it lies in one of several like rows, cards or results: that one's pieces of text, and how many there are. */
  row?: { texts: string[]; count: number };
  /** In the viewport, at the time of the action. */
  box: { x: number; y: number; width: number; height: number };
}

export interface Outcome {
  result: ActionResult;
  /** Given when `beforeSend` is. */
  target?: TargetFacts;
  /** The active tab's address afterwards. */
  url: string;
  /** Whether another document or tab is now active, so that earlier refs are void. */
  navigated: boolean;
  /** Documents, fetches and XHRs that the action set off; the page's own polling is left out. */
  requests: RequestFacts[];
  dialogs: DialogFacts[];
  /** Every file that the action saved, also when a plain click did. */
  files: FileInfo[];
  stillLoading: boolean;
}

/** A live record: `state` and `status` are filled in when a pending request ends, even after the action. */
export interface RequestFacts {
  method: string;
  url: string;
  kind: "document" | "script";
  /** What was sent, if it is text of at most 20,000 bytes. */
  body?: string;
  state: "pending" | "answered" | "failed";
  status?: number;
  /** How the answer to a script's write said no, though its status did not. */
  denial?: string;
}

export interface DialogFacts {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  accepted: boolean;
  /** Whether the action's `dialog` decided it. */
  answered: boolean;
}

export interface PageFacts {
  url: string;
  title: string;
  /** All visible text of every frame, or of the open PDF: a block a line, `# ` headings, `| a | b |` rows, no field's value. */
  text: string;
  /** Visible fields; a password's value is empty. */
  fields: { name: string; value: string }[];
  /** Validation errors and error alerts that are showing. */
  errors: string[];
  /** The document's HTTP status. */
  status?: number;
  /** Whether a large canvas or a like surface in view holds what text cannot tell. */
  needsVision: boolean;
}

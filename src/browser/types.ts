import type { Action, ActionResult, FileInfo, Snapshot, Target } from "../contract/actions.ts";
import type { LiveFrame, LiveInput, LiveWindow } from "../contract/live.ts";
import type { HttpLogin } from "../net/types.ts";
import type { ChatView } from "../page/chat/types.ts";
import type { Activity, ControlState, FieldState, Glimpse, ListView, RecordLine } from "../page/protocol.ts";
import type { DialogFacts, Exchange, Hold } from "./exchanges.ts";
import type { Recorder } from "./record/recorder.ts";
import type { BrowserSetup, BrowserState, FileBox, TabStorage, Wire, WireListener } from "./setup.ts";

export type * from "./setup.ts";
export type { Activity, DialogFacts, Exchange, Hold, ListView, Recorder, RecordLine };

export interface BrowserPool {
  /** Waits for a Chrome. Throws `too_busy` after `waitMs`, or `browser_crashed` with the cause if none will launch. */
  acquire(setup: BrowserSetup, wait?: { signal?: AbortSignal; waitMs?: number }): Promise<SessionBrowser>;
  stats(): { max: number; idle: number; inUse: number; waiting: number; launchError?: string };
  /** With `provesLaunch`, resolves once the first Chrome has started or failed to. */
  readonly tried: Promise<void>;
  close(): Promise<void>;
}

/** Lets people's own scripts into a launched Chrome. */
export interface Door {
  /** `files` gives what the script uploads, and takes what it downloads. */
  admit(wire: Wire, files: FileBox): WireListener;
  /** Legwork's turn, until disposed: scripts' input and navigation wait, and dialogs are not theirs. */
  takeTurn(): Disposable;
}

/** One Chrome, held by one session and destroyed on `close`. */
export interface SessionBrowser {
  readonly driver: Driver;
  /** False once Chrome has died or frozen: close it and acquire another. A crashed tab heals by itself. */
  readonly alive: boolean;
  /** False for a relayed browser. Its `saveState` is empty, and its `openLane` takes no `state`. */
  readonly copiesCookies: boolean;
  readonly door: Door | undefined;
  /** Tabs that work beside the others: in a private copy of `state`, or without it on the session's own cookies. */
  openLane(state?: BrowserState): Promise<Lane>;
  saveState(): Promise<BrowserState>;
  close(): Promise<void>;
}

export interface Lane extends Driver, AsyncDisposable {
  /** More tabs on this lane's cookies, or on a copy of `state`. */
  openLane(state?: BrowserState): Promise<Lane>;
  tabCount(): number;
  /** Takes over another tab's own storage. */
  adoptStorage(storage: TabStorage | undefined): Promise<void>;
  /** Takes a lane that was opened on a copy back to that, and to `storage`. False if it cannot be sure to. */
  reset(storage: TabStorage | undefined): Promise<boolean>;
  /** Loads nothing from the cache from now on. */
  bypassCache(): Promise<void>;
}

/** A set of tabs, one of them active. Calls take turns, except those for a person. */
export interface Driver {
  readonly url: string;
  /** Acts, then settles. A failure is a result; it throws only the signal's reason and what `beforeSend` throws. */
  act(action: Action, options: ActOptions): Promise<Outcome>;
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;
  /** The viewport in CSS pixels, with secrets painted over. */
  screenshot(format?: "jpeg" | "png"): Promise<Picture>;
  inspect(withLists?: boolean): Promise<PageFacts>;
  /** Whether the browser holds, or may hold, cookies or storage of this address's. */
  remembers(url: string): Promise<boolean>;
  /** The text of every frame, with the records that each line stands in. */
  recordLines(sought: string[]): Promise<RecordLine[]>;
  /** What the page's scripts have still to do. */
  activity(): Promise<Activity>;
  /** Waits for the page to take in an answer that came after its action had returned. */
  settle(): Promise<void>;
  /** The active tab's own storage, where some sites keep their login. */
  tabStorage(): Promise<TabStorage | undefined>;
  /** The page as a chat. `known` is the identity of the input that an earlier call found. */
  readChat(known: string | null): Promise<ChatView>;
  /** Streams the active tab until the returned function is called. */
  watch(onFrame: (frame: LiveFrame) => void): () => void;
  /** `files` takes what the person downloads, and gives what they choose. */
  input(event: LiveInput, files: FileBox): Promise<void>;
  /** The person has left: a question that they have not answered is dismissed. The next action says so too. */
  handBack(): Promise<void>;
  window(): LiveWindow;
  /** Notes what a person does in these tabs from now on, and any action. `files` takes their downloads. */
  record(files: FileBox): Promise<Recorder>;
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
  /** A consent notice is shown, not answered. */
  leavesConsent?: boolean;
}

export interface ActOptions {
  files: FileBox;
  signal?: AbortSignal;
  downloads?: "allow" | "deny";
  /** Narrows the session's `allowedDomains` for this action. */
  allowedDomains?: string[];
  /** One list for each secret in the text being typed. The field's own frame must match them all. */
  secretDomains?: string[][];
  /** Answer HTTP challenges from now on, until an action brings others. */
  logins?: HttpLogin[];
  /** Called once, when the target is found and ready and nothing has been sent: the place to approve and commit. */
  beforeSend?(intent: Intent): Promise<Hold | undefined>;
  /** Stands until `beforeSend` gives another. */
  hold?: Hold;
  /** Whether an option may be chosen whose label only holds the text that was asked for. */
  acceptsOption?(label: string): boolean;
  /** A consent notice that is in the way is not answered. */
  leavesConsent?: boolean;
  /** The date that a value stands for, as YYYY-MM-DD and perhaps a time. Only a date field is given that in its place. */
  dateOf?(value: string): string | undefined;
  /** Keeps the text that shows during the action and after it, however briefly. */
  glimpses?: boolean;
  /** The action is only a probe, so what the page does meanwhile still belongs to the one before. */
  keepsJournal?: boolean;
}

export interface Intent {
  target?: TargetFacts;
  /** False only where the page shows that nothing is sent: a plain link, a tab, a disclosure, a GET form, a field. */
  maySubmit: boolean;
  /** The page has a WebSocket, whose messages no `Hold` can stop. */
  hasSocket?: boolean;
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
  /** Its form says that it is a search. */
  isSearch?: true;
  /** A link that the page marks as a way to another page, as in a menu or a pager. */
  isNavigation?: true;
  /** It lies over the page, as in a dialog. */
  inDialog?: true;
  /** Set if it opens and closes a section or a menu. */
  isExpanded?: boolean;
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
  /** What a `fill` or `select` left its field showing. */
  shown?: string;
  /** A `read_table` stopped at its `pages` before the list's end. */
  hasMore?: boolean;
  /** A `select` may have put its option beside others, so that a later one on the same list does not undo it. */
  addsChoice?: true;
  /** These three lists are live: they grow until the next action begins. */
  exchanges: Exchange[];
  glimpses: Glimpse[];
  dialogs: DialogFacts[];
  /** Every file that the action saved, also when a plain click did. */
  files: FileInfo[];
  stillLoading: boolean;
}

export interface PageFacts {
  url: string;
  title: string;
  /** All visible text of every frame, or of the open PDF: a block a line, `# ` headings, `| a | b |` rows, no field's value. */
  text: string;
  /** Visible fields; a password's value is empty. */
  fields: FieldState[];
  controls: ControlState[];
  /** What is wrong with each field that the page or the browser marks as invalid. */
  invalid: string[];
  /** Text that is red, or marked as an error or a warning. */
  complaints: string[];
  /** The text of alerts and status regions. */
  notices: string[];
  /** The text of list items outside menus. */
  items: string[];
  /** Its tables and runs of cards, if they were asked for. */
  lists?: ListView[];
  /** It has a form that asks for an existing password. */
  asksPassword: boolean;
  /** The document's HTTP status. */
  status?: number;
  /** Whether a large canvas or a like surface in view holds what text cannot tell. */
  needsVision: boolean;
}

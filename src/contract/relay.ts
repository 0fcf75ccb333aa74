// What the server and the extension say to each other. It has no imports, so that the extension's worker stays small.

/** Raised when a change would confuse an extension or a server of the version before. */
export const RELAY_VERSION = 1;
/** How long either side waits for a dropped connection, before it gives the work up. */
export const RELAY_GRACE_MS = 10_000;
/** How long the extension waits for its user to allow a site. It is less than a page is waited for. */
export const RELAY_CONSENT_MS = 25_000;
/** The session id that stands for the browser itself. */
export const BROWSER_SESSION = "browser";

/** A call, its answer or an event of the DevTools protocol. */
export interface CdpMessage {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: { code?: number; message: string };
}

/** Why the extension has ended an attachment, or will not begin one. */
export const RELAY_ENDINGS = {
  stopped: "You stopped Legwork in this tab. Start a task from its panel to let it go on.",
  cancelled: "You cancelled the browser's debugging bar, so Legwork has left the tab.",
  closed: "The tab was closed.",
  site: "The tab is on a site that you have not allowed.",
  unreachable: "The browser does not let extensions work on this page.",
  disconnected: "The connection to your browser was lost.",
} as const;
export type RelayEnding = keyof typeof RELAY_ENDINGS;

/** An attachment lasts from the server's `begin` until either side's `end`. The debugger is attached only during one. */
export type RelayMessage =
  | { type: "begin" | "begun"; attachment: string }
  | { type: "cdp"; attachment: string; message: CdpMessage }
  | { type: "end"; attachment?: string; ending?: RelayEnding; detail?: string };

/** The first frame from each side. `channel` names what `received` counts; another name means a fresh start. */
export interface RelayGreeting {
  version: number;
  channel: string;
  received: number;
}

/** Every later frame. One without a message only shows that its sender is there. */
export interface RelayFrame {
  received: number;
  message?: RelayMessage;
}

/** The event by which the extension tells that it kept a page from loading. */
export const REFUSED_EVENT = "Relay.refused";
/** The WebSocket's close code for an extension of another version. */
export const WRONG_VERSION = 4001;

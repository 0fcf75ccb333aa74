// What a browser is given: where it comes from, how it is set up, and where its files go.
import type { Redactor } from "../base/redactor.ts";
import type { FileInfo } from "../contract/actions.ts";
import type { CdpMessage } from "../contract/relay.ts";
import type { ClientCertificate } from "../contract/sessions.ts";

/** Launched by the pool, attached at a debugging address, or relayed by the extension. */
export type BrowserSource =
  | { source: "launched" }
  | { source: "attached"; url: string; tab?: string | undefined }
  | { source: "relayed"; relay: Relay };

/** One end of a WebSocket. */
export interface Wire {
  send(text: string): void;
  close(code?: number, reason?: string): void;
}

/** What is told of a wire's messages and of its end. */
export interface WireListener {
  message(text: string): void;
  closed(): void;
}

/** The way to a tab that the extension relays. It outlasts any one connection. */
export interface Relay {
  /** Waits for the extension, and begins an attachment in the tab. `hear` gets its messages until it has ended. */
  begin(hear: (message: CdpMessage) => void, signal?: AbortSignal): Promise<RelayAttachment>;
}

export interface RelayAttachment {
  send(message: CdpMessage): void;
  /** Aborts with the reason why the tab has gone. */
  ended: AbortSignal;
  end(): void;
}

export interface BrowserSetup {
  browser?: BrowserSource;
  /** Whether it gets a `door`. */
  cdp?: boolean;
  allowedDomains?: string[];
  blockedDomains?: string[];
  viewport?: { width: number; height: number };
  locale?: string;
  timezone?: string;
  userAgent?: string;
  clientCertificates?: ClientCertificate[];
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

export interface TabStorage {
  origin: string;
  entries: [key: string, value: string][];
}

/** Where downloads go and uploads come from. */
export interface FileBox {
  /** Stores the bytes under a safe name that is still free. */
  save(name: string, content: Blob): Promise<FileInfo>;
  /** A local path that ends in the file's name, or undefined if there is no such file. */
  pathOf(name: string): Promise<string | undefined>;
}

// What passes between a page and its site, or its user.
import type { LegworkError } from "../base/errors.ts";

/** A request or a socket's message, and its answer. It is live: the answer is filled in even after the action. */
export interface Exchange {
  /** `WS` for a socket's message. */
  method: string;
  url: string;
  kind: "document" | "script" | "beacon" | "socket";
  /** What was sent, if Chrome kept it. */
  body?: string;
  sentAt: number;
  /** The page sent it on its own account, as with polling. */
  isBackground: boolean;
  /** `held`: it never left the browser. */
  state: "pending" | "answered" | "failed" | "held";
  /** The page went on to another before any answer came. */
  isAbandoned?: boolean;
  status?: number;
  /** No connection to the site was made for it. */
  wasNeverSent?: boolean;
  /** How long a busy site asked to be left alone. */
  retryAfterMs?: number;
  /** The text that answered a script's write, or the frames that answered a message, one a line. */
  answer?: string;
  /** The request that its answer led to. */
  redirect?: Exchange;
}

export interface DialogFacts {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  accepted: boolean;
  /** Whether the action's `dialog` decided it. */
  answered: boolean;
  /** What a person typed into a prompt. */
  text?: string;
}

/**
 * Sees each request until the next action. One that it gives an error for does not leave, and the action fails. With
 * `drop` it does not leave either, but the action goes on.
 */
export type Hold = (request: Pick<Exchange, "method" | "url" | "body">) => LegworkError | "drop" | undefined;

/** Whether its method promises to change nothing. */
export const isRead = ({ method }: Pick<Exchange, "method">): boolean => ["GET", "HEAD", "OPTIONS"].includes(method);

/** An exchange and those that its redirects led to. */
export const hopsOf = (exchange: Exchange): Exchange[] =>
  exchange.redirect ? [exchange, ...hopsOf(exchange.redirect)] : [exchange];

export const lastHopOf = (exchange: Exchange): Exchange =>
  exchange.redirect ? lastHopOf(exchange.redirect) : exchange;

/** Whether it, or a redirect of it, still waits for its answer. */
export const isPending = (exchange: Exchange): boolean => lastHopOf(exchange).state === "pending";

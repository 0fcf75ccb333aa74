import type { Exchange } from "./types.ts";

/** Whether its method promises to change nothing. */
export const isRead = ({ method }: Pick<Exchange, "method">): boolean => ["GET", "HEAD", "OPTIONS"].includes(method);

/** An exchange and those that its redirects led to. */
export const hopsOf = (exchange: Exchange): Exchange[] =>
  exchange.redirect ? [exchange, ...hopsOf(exchange.redirect)] : [exchange];

export const lastHopOf = (exchange: Exchange): Exchange =>
  exchange.redirect ? lastHopOf(exchange.redirect) : exchange;

/** Whether it, or a redirect of it, still waits for its answer. */
export const isPending = (exchange: Exchange): boolean => lastHopOf(exchange).state === "pending";

import { type Client, LibsqlError } from "@libsql/client";
import { within } from "../base/deadline.ts";
import { messageOf } from "../base/errors.ts";
import { createTurns, type TakeTurn } from "../base/turns.ts";

/** A write may wait out one unanswered write ahead of it, but not a whole line of them. */
const TIMEOUTS_IN_LINE = 1.5;

const noAnswer = (message: string): LibsqlError => new LibsqlError(message, "NO_ANSWER");

/**
 * Calls to a libSQL server, each with a deadline. Every call has a stream of its own there, so reads go side by side.
 * Writes take turns, which keeps their order. None is ever sent twice: one that got no answer may have been stored.
 */
export function remoteCalls(client: Client, timeoutMs: number): { read: TakeTurn; write: TakeTurn } {
  const takeTurn = createTurns();

  function giveUp(): never {
    // All calls share the one socket, which may be dead without having closed.
    if (client.protocol === "ws" && !client.closed) void Promise.try(() => client.reconnect()).catch(() => {});
    throw noAnswer(`no answer within DATABASE_TIMEOUT_MS (${timeoutMs})`);
  }

  const inTime: TakeTurn = (call) =>
    within(timeoutMs, call(), giveUp).catch((error: unknown) => {
      throw error instanceof LibsqlError ? error : noAnswer(messageOf(error));
    });

  const write: TakeTurn = (call) => {
    const latestStart = Date.now() + timeoutMs * TIMEOUTS_IN_LINE;
    return takeTurn(() => {
      if (Date.now() > latestStart) throw noAnswer("earlier writes got no answer, so this one was not sent");
      return inTime(call);
    });
  };

  return { read: inTime, write };
}

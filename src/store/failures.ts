import { LibsqlError } from "@libsql/client";
import { LegworkError } from "../base/errors.ts";

const NO_SPACE = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/;

/** Drizzle wraps the database's error in one whose message lists the query's values. */
function causeOf(error: unknown): unknown {
  return error instanceof Error && !(error instanceof LibsqlError) && error.cause ? causeOf(error.cause) : error;
}

export function isDuplicate(error: unknown): boolean {
  const cause = causeOf(error);
  return cause instanceof LibsqlError && cause.message.includes("UNIQUE constraint failed");
}

/** Whether the database itself refused a statement. After any other failure, a server may have stored it. */
export function isRefusal(error: unknown): boolean {
  const cause = causeOf(error);
  return !(cause instanceof LibsqlError) || /^SQL(ITE)?_|^ARGS_/.test(cause.code);
}

/** What to tell a user about a failure of the disk or the database; undefined for any other error. */
export function storageFailure(error: unknown): LegworkError | undefined {
  const cause = causeOf(error);
  if (cause instanceof Error && "code" in cause && NO_SPACE.test(String(cause.code))) {
    return new LegworkError("storage_failed", "The server's disk is full. Free some space, then try again.");
  }
  if (!(cause instanceof LibsqlError)) return undefined;
  const advice = "Check its disk or its connection, then try again.";
  return new LegworkError("storage_failed", `The database failed (${cause.message}). ${advice}`);
}

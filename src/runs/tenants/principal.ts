import { LegworkError } from "../../base/errors.ts";

/** Who is asking: a tenant's key or, with `sessionId`, that session's token. */
export interface Principal {
  tenantId: string;
  sessionId?: string;
  /** Set for an extension: its own credential, or the token of a session that it made. */
  pairingId?: string;
}

export function notFound(kind: string, id: string): LegworkError {
  return new LegworkError(
    "not_found",
    `There is no ${kind} "${id.slice(0, 200)}". Check it, and the credential you sent.`,
  );
}

/** Returns the row if it is the principal's. Someone else's looks the same as one that does not exist. */
export function owned<Row extends { tenantId: string; sessionId: string | null }>(
  principal: Principal,
  row: Row | undefined,
  kind: string,
  id: string,
): Row {
  const isOwn = row?.tenantId === principal.tenantId && (!principal.sessionId || row.sessionId === principal.sessionId);
  if (!row || !isOwn) throw notFound(kind, id);
  return row;
}

import type { ContentfulStatusCode } from "hono/utils/http-status";
import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { ErrorCode } from "../contract/errors.ts";
import { OtherMachineError } from "../runs/cluster/machines.ts";
import { explain } from "../runs/failures.ts";
import type { Exchange } from "./env.ts";

const DEFAULT_RETRY_MS = 2000;

/** Any other code is a fault of the request or of the page that it named: 400. */
const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  session_busy: 409,
  timeout: 409,
  too_large: 413,
  too_busy: 429,
  internal: 500,
  unavailable: 503,
  browser_crashed: 503,
  storage_failed: 503,
};

/** Asks fly.io's proxy to send the request to that machine; the body is for a client that has no such proxy. */
function sendElsewhere(c: Exchange, { machine }: OtherMachineError): LegworkError {
  if (c.req.header("fly-replay-failed") || c.req.header("fly-replay-src")) {
    return new LegworkError("unavailable", `Machine ${machine} has this, and it does not answer. Try again shortly.`);
  }
  c.header("fly-replay", `instance=${machine};timeout=5s;fallback=force_self`);
  return new LegworkError("conflict", `Machine ${machine} has this. Send the request there.`, { machine });
}

export function answerError(c: Exchange, thrown: unknown, log: Log): Response {
  const { requestId, tenantId } = c.var;
  const error =
    thrown instanceof OtherMachineError
      ? sendElsewhere(c, thrown)
      : explain(thrown, log.child({ tenantId, requestId }));
  const status = STATUSES[error.code] ?? 400;
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  if (status === 429 || status === 503) {
    c.header("Retry-After", `${Math.ceil(Number(error.details?.retryAfterMs ?? DEFAULT_RETRY_MS) / 1000)}`);
  }
  // Not the query, which may hold a signature.
  log[status >= 500 ? "error" : "info"](
    { tenantId, requestId },
    `${c.req.method} ${c.req.path.slice(0, 200)}: ${status} ${error.code}`,
  );
  return c.json({ error: { ...error.toFailure(), requestId } }, status);
}

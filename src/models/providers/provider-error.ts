import { asSchema } from "../schema/nodes.ts";

export type ProviderErrorKind =
  /** Overload or a broken stream: retried in full, and the provider's other model may stand in. */
  | "busy"
  | "rate_limited"
  | "unreachable"
  | "too_large"
  /** A model is never given part of a task, since it would do that part and call it done. */
  | "task_too_long"
  /** This model's allowance is used up for longer than a run can wait. */
  | "exhausted"
  | "wrong_key"
  | "unknown_model"
  | "no_vision"
  /** A 400 with no known cause, which is how a schema is usually refused. */
  | "rejected"
  | "refused";

export class ProviderError extends Error {
  constructor(
    readonly kind: ProviderErrorKind,
    message: string,
    readonly hints: { retryAfterMs?: number; contextTokens?: number; isAboutFormat?: boolean } = {},
  ) {
    super(message);
  }
}

const MAX_MESSAGE_LENGTH = 300;
const TRANSIENT_STATUSES = new Set([408, 409, 425, 498]);
const NO_VISION =
  /(image|vision|multimodal)[^"]{0,40}not supported|not (support|a)[^"]{0,20}(image|vision|multimodal)|image_url|image input/i;
const TOO_LARGE =
  /request too large|exceed_context_size|context.(length|window)|exceeds the maximum number of tokens|prompt is too long/i;
const ABOUT_FORMAT = /response_format|json_schema|json_object|json mode|structured.output/i;

/** The inner error of a body such as `{"error": {...}}`, which may have text before it. */
export function errorIn(body: string): Record<string, unknown> {
  try {
    const parsed = asSchema(JSON.parse(body.slice(body.indexOf("{"))));
    return typeof parsed.error === "string" ? { message: parsed.error } : asSchema(parsed.error ?? parsed);
  } catch {
    return { message: body.replace(/<[^>]*>/g, " ") };
  }
}

function kindOf(status: number, body: string): ProviderErrorKind {
  if (status === 401 || /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key/.test(body)) return "wrong_key";
  if (status === 413 || TOO_LARGE.test(body)) return "too_large";
  if (status === 402 || /PerDay|per day|insufficient_quota/.test(body)) return "exhausted";
  if (NO_VISION.test(body)) return "no_vision";
  if (status === 404 || /model_not_found|model_decommissioned/.test(body)) return "unknown_model";
  if (status === 429) return "rate_limited";
  if (status >= 500 || TRANSIENT_STATUSES.has(status)) return "busy";
  return status === 400 || status === 422 ? "rejected" : "refused";
}

/** From `Retry-After` in seconds or as a date, or from Google's `retryDelay`. */
function retryAfterMs(body: string, headers: Headers | undefined): number | undefined {
  const hint = headers?.get("retry-after") ?? body.match(/retryDelay\\?": ?\\?"([\d.]+)s/)?.[1];
  const ms = hint && /^[\d.]+$/.test(hint) ? Number(hint) * 1000 : Date.parse(hint ?? "") - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Classifies an error response. All three providers word their errors in much the same way. */
export function httpError(status: number, body: string, headers?: Headers): ProviderError {
  const error = errorIn(body);
  const said = String(error.message ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_MESSAGE_LENGTH);
  return new ProviderError(kindOf(status, body), `HTTP ${status}${said && `: ${said}`}`, {
    retryAfterMs: retryAfterMs(body, headers),
    contextTokens: Number(error.n_ctx ?? body.match(/context length (?:is|of only) (\d+)/)?.[1]) || undefined,
    isAboutFormat: ABOUT_FORMAT.test(body),
  });
}

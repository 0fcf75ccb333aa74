import { z } from "zod";

const actionErrorCodes = [
  "target_not_found",
  "target_ambiguous",
  "target_stale",
  "target_disabled",
  "target_obscured",
  "option_not_found",
  "value_rejected",
  "blocked_url",
  "blocked_download",
  "blocked_secret",
  "navigation_failed",
  "timeout",
  "browser_crashed",
  "file_not_found",
  "limit_exceeded",
] as const;

const runErrorCodes = [
  "dialog_dismissed",
  "model_required",
  "model_failed",
  "not_verified",
  "outcome_unknown",
  "stuck",
  "gave_up",
  "approval_denied",
  "sign_in_failed",
  "command_failed",
  "interrupted",
  "storage_failed",
  "internal",
] as const;

const requestErrorCodes = [
  "invalid_request",
  "unauthorized",
  "forbidden",
  "not_found",
  "conflict",
  "session_busy",
  "too_large",
  "too_busy",
  "unavailable",
] as const;

const errorCodeSchema = z.enum([...actionErrorCodes, ...runErrorCodes, ...requestErrorCodes]);
export type ErrorCode = z.infer<typeof errorCodeSchema>;

const failureReasonSchema = z.enum([
  "ambiguous_date",
  "outside_domains",
  "already_sent",
  "already_open",
  "must_not_send",
  "write_refused",
  "write_unanswered",
  "sign_in_page",
  "error_page",
  "field_invalid",
  "unfamiliar",
  "verdict",
  "known_refusal",
  "other_page",
  "list_cut",
  "site_busy",
  "dry_run",
  "not_confirmed",
  "tab_withdrawn",
  "site_not_allowed",
  "needs_answers",
  "session_expired",
  "storage_limit",
  "out_of_memory",
]);
export type FailureReason = z.infer<typeof failureReasonSchema>;

export const failureSchema = z
  .object({
    code: errorCodeSchema,
    reason: failureReasonSchema.optional().describe("Tells apart failures of one code. More may be added."),
    message: z.string().describe("What went wrong, and what to do next."),
    details: z.record(z.string(), z.unknown()).optional(),
  })
  .meta({ id: "Failure" });
export type Failure = z.infer<typeof failureSchema>;

import { maskPasswords } from "../base/address-passwords.ts";
import { unlessAborted } from "../base/deadline.ts";
import { messageOf } from "../base/errors.ts";
import { credentialsIn, type Settings } from "../base/settings.ts";
import type { Provider } from "./providers/provider.ts";
import { ProviderError } from "./providers/provider-error.ts";

/** Shorter keys are placeholders such as "x". */
const MIN_KEY_LENGTH = 4;

/** One call within MODEL_TIMEOUT_MS. Throws the signal's reason, or a `ProviderError` that holds no key. */
export async function attempt<Result>(
  settings: Settings,
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const late = new AbortController();
  const either = signal ? AbortSignal.any([signal, late.signal]) : late.signal;
  const timeout = new ProviderError("unreachable", `no answer within MODEL_TIMEOUT_MS (${settings.MODEL_TIMEOUT_MS})`);
  const timer = setTimeout(() => late.abort(timeout), settings.MODEL_TIMEOUT_MS);
  try {
    return await unlessAborted(call(either), either);
  } catch (error) {
    signal?.throwIfAborted();
    const failure = error instanceof ProviderError ? error : new ProviderError("unreachable", messageOf(error));
    failure.message = maskPasswords(failure.message);
    for (const key of credentialsIn(settings).filter(({ length }) => length >= MIN_KEY_LENGTH)) {
      failure.message = failure.message.replaceAll(key, "[hidden]");
    }
    throw failure;
  } finally {
    clearTimeout(timer);
  }
}

/** What went wrong, and how to mend it. */
export function explain({ kind, message }: ProviderError, { key, model, url }: Provider["settings"]): string {
  const said = message.replace(/\.$/, "");
  // A service's own words about a key may quote part of it.
  if (kind === "wrong_key") return `The API key was refused (${said.split(":")[0]}). Check ${key}.`;
  if (kind === "unknown_model") return `The model was not found (${said}). Check ${model} and ${url}.`;
  if (kind === "unreachable") {
    const trust = /certificate/.test(said) ? ", and EXTRA_CA_CERTS if your network has its own authority" : "";
    return `The service did not answer (${said}). Check the network and ${url}${trust}.`;
  }
  if (kind === "exhausted") return `The quota is used up (${said}). Wait, raise it, or add another provider.`;
  if (kind === "too_large") return `The prompt cannot be made small enough (${said}). Use a larger context.`;
  if (kind === "task_too_long") {
    const setting = model.replace(/MODEL$/, "PROMPT_TOKENS");
    return `Too long: ${said}. Put long texts in vars and rows in a job's items, or raise ${setting} if it can take more.`;
  }
  if (kind === "busy" || kind === "rate_limited") return `The service is failing or busy (${said}). Try again later.`;
  return `The call failed: ${said}.`;
}

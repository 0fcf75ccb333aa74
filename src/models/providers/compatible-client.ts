import type { Settings } from "../../base/settings.ts";
import { httpError } from "./provider-error.ts";

/** Posts to the OpenAI-compatible server. The operator chose its address, so the egress policy does not apply. */
export async function postCompatible(
  { OPENAI_BASE_URL: base = "", OPENAI_API_KEY: key }: Pick<Settings, "OPENAI_BASE_URL" | "OPENAI_API_KEY">,
  path: string,
  body: unknown,
  signal: AbortSignal,
): Promise<Response> {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/*$/, path);
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body),
    signal,
    // Bun would otherwise give up on a slow local model after five minutes, whatever MODEL_TIMEOUT_MS says.
    timeout: false,
  };
  const response = await fetch(url, request);
  if (!response.ok) throw httpError(response.status, await response.text(), response.headers);
  return response;
}

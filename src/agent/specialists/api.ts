import { z } from "zod";
import { withoutMaskedLogin } from "../../base/address-passwords.ts";
import { matchesDomain } from "../../base/domains.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Exchange } from "../../browser/types.ts";
import type { Fetched } from "../../net/fetch.ts";
import { confineSecrets, expand } from "../steps/expand.ts";
import { shorten } from "../text.ts";
import { defineTool, StepFailure } from "./tool.ts";

const MAX_BYTES = 2_000_000;
const MAX_TEXT_LENGTH = 200_000;
const MENTIONS_API = /\b(?:api|json|fetch|endpoint|request|post|https?)\b|接口/i;

/** No HTML reaches a model. */
async function textOf({ body }: Fetched): Promise<string> {
  if (/html/.test(body.type)) return "(A web page: open it with goto to read it.)";
  const text = await body.text();
  if (/^\s*<(?:!doctype html|html)/i.test(text)) return "(A web page: open it with goto to read it.)";
  const isText = /^text\/|json|xml|^$/.test(body.type) && !text.includes("\0");
  return isText ? text : `(${body.size} bytes of ${body.type || "binary data"}: use download.)`;
}

const asObject = (headers: unknown): unknown =>
  Array.isArray(headers) ? Object.fromEntries(headers.map((line) => String(line).split(/:\s*(.*)/s, 2))) : headers;

export const fetchTool = defineTool({
  type: "fetch",
  traits: { specialist: "api", answers: "site", untraceable: true },
  description: "an API, without cookies",
  fields: {
    url: z.string().min(1),
    method: z.string().optional(),
    headers: z.preprocess(asObject, z.record(z.string(), z.string()).optional()),
    body: z.unknown().optional(),
  },
  isOffered: ({ request }) => request.mode !== "vision" && (!request.url || MENTIONS_API.test(request.task ?? "")),
  async perform(written, { run, beforeSend }) {
    const { setup, signal, redactor } = run.host;
    const { url: given, headers } = expand(run, { url: written.url, headers: written.headers });
    const content = expand(run, written.body, false);
    const url = withoutMaskedLogin(URL.parse(given, run.driver.url)?.href ?? given);
    const method = written.method?.toUpperCase() ?? "GET";
    const confined = confineSecrets(run, written, url) ?? run.allowedDomains;
    const body = content === undefined || typeof content === "string" ? content : JSON.stringify(content);
    const isJson = body !== undefined && /^\s*[[{]/.test(body);

    await beforeSend({ maySubmit: method !== "GET" && method !== "HEAD" });
    const request: Exchange = {
      method,
      url: redactor.text(url),
      kind: "script",
      state: "failed",
      body: body && redactor.text(body),
      sentAt: Date.now(),
      isBackground: false,
    };
    let wasRedirected = false;
    try {
      const fetched = await run.services.fetch(url, {
        method,
        body,
        headers: {
          ...(setup.userAgent && !new Headers(headers).has("user-agent") && { "user-agent": setup.userAgent }),
          ...(isJson && !new Headers(headers).has("content-type") && { "content-type": "application/json" }),
          ...headers,
        },
        headersFor({ hostname }) {
          if (confined && !matchesDomain(hostname, confined))
            throw new StepFailure("blocked_url", `This request may not go to ${hostname}.`);
          return {};
        },
        onRedirect() {
          wasRedirected = true;
        },
        allowedDomains: setup.allowedDomains,
        blockedDomains: setup.blockedDomains,
        upstream: setup.proxy,
        clientCertificates: setup.clientCertificates,
        logins: run.logins,
        maxBytes: MAX_BYTES,
        signal,
      });
      const text = shorten(redactor.text(await textOf(fetched)), MAX_TEXT_LENGTH);
      const exchanges: Exchange[] = [{ ...request, state: "answered", status: fetched.status, answer: text }];
      if (fetched.status < 400) return { result: { ok: true, text: `HTTP ${fetched.status}\n${text}` }, exchanges };
      const message = `HTTP ${fetched.status}: ${shorten(text, 500)}`;
      return { result: { ok: false, error: { code: "navigation_failed", message } }, exchanges };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TypeError)
        throw new StepFailure("navigation_failed", `The request cannot be sent: ${error.message}`);
      if (!(error instanceof LegworkError)) throw error;
      return {
        result: { ok: false, error: redactor.deep(error.toFailure()) },
        exchanges: error.code === "blocked_url" && !wasRedirected ? [] : [request],
      };
    }
  },
});

import { LegworkError } from "../base/errors.ts";
import { isOperator } from "../runs/tenants/access.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import type { Services } from "../services/services.ts";
import type { Exchange } from "./env.ts";

/**
 * Who may call a route. Each level lets in those after it: `link` is a signed URL, `token` a session's token,
 * `paired` the token of a session that an extension made.
 * `extension` stands apart: its credential opens only its routes, and no other opens them.
 */
export type Audience = "link" | "token" | "paired" | "key" | "operator" | "extension";

async function identify(c: Exchange, { access, pairings }: Services, audience: Audience): Promise<Principal> {
  const header = c.req.header("authorization");
  const signature = header === undefined && audience === "link" ? c.req.query("signature") : undefined;
  const credential = header?.match(/^Bearer +(\S+)$/i)?.[1];
  if (audience === "extension") {
    const paired = credential && (await pairings.identify(credential, c.req.header("origin")));
    if (paired) return paired;
    throw new LegworkError("unauthorized", "This browser is not paired, or its pairing was revoked. Pair it again.");
  }
  const principal = signature
    ? await access.identifySigned(new URL(c.req.url).pathname, signature)
    : credential && (await access.identify(credential));
  if (principal) return principal;
  if (signature) throw new LegworkError("unauthorized", "This link is wrong or has expired. Ask for a new one.");
  const cause = credential ? "This credential is unknown, expired or revoked." : "No credential was sent.";
  throw new LegworkError("unauthorized", `${cause} Send "Authorization: Bearer" with an API key or a session token.`);
}

/** Throws 401, 403 or 429. */
export async function authenticate(c: Exchange, services: Services, audience: Audience): Promise<Principal> {
  const principal = await identify(c, services, audience);
  c.set("tenantId", principal.tenantId);
  const takesToken = audience === "link" || audience === "token" || (audience === "paired" && principal.pairingId);
  if (principal.sessionId && !takesToken) {
    throw new LegworkError("forbidden", "A session token opens only its own session. Use an API key.");
  }
  if (audience === "operator" && !isOperator(principal)) {
    throw new LegworkError("forbidden", "Only the operator may do this. Use the operator's key.");
  }
  services.quotas.countRequest(principal);
  return principal;
}

import { timingSafeEqual } from "node:crypto";
import { LegworkError } from "../../base/errors.ts";
import { sha256 } from "../../base/ids.ts";
import { OPERATOR } from "../../store/tenants.ts";
import type { Context } from "../context.ts";
import type { Principal } from "./principal.ts";

/** Keeps the database off the path of most requests. Another machine honours a revoked credential this long. */
const REMEMBER_MS = 1000;
const HOUR_MS = 3_600_000;

export interface Access {
  /** Undefined for a credential that is unknown, expired or revoked. */
  identify(credential: string): Promise<Principal | undefined>;
  /** Makes a revocation on this machine take effect at once. */
  forget(): void;
  /** Adds a signature with which anyone may GET the path for the next hour or two. */
  signPath(principal: Principal, path: string): string;
  identifySigned(path: string, signature: string): Promise<Principal | undefined>;
}

export const isOperator = (principal: Principal): boolean => principal.tenantId === OPERATOR;

export function createAccess({ store, settings }: Context): Access {
  const operatorHash = settings.LEGWORK_API_KEY && sha256(settings.LEGWORK_API_KEY);
  const remembered = new Map<string, { principal: Principal; until: number }>();

  async function lookUp(hash: string): Promise<{ principal: Principal; until: number } | undefined> {
    const until = Date.now() + REMEMBER_MS;
    const session = await store.sessions.withToken(hash);
    if (session) {
      const pairingId = (await store.pairings.ofSession(session.id))?.id;
      const principal = { tenantId: session.tenantId, sessionId: session.id, pairingId };
      return { principal, until: Math.min(until, session.expiresAt) };
    }
    const tenant = await store.tenants.withKey(hash);
    // LEGWORK_API_KEY replaces the key that the first start made.
    if (!tenant || (tenant.id === OPERATOR && operatorHash)) return undefined;
    return { principal: { tenantId: tenant.id }, until };
  }

  const macOf = (claims: string, path: string): string => store.vault.signLink(`link\n${claims}\n${path}`);

  return {
    async identify(credential) {
      const hash = sha256(credential);
      if (hash === operatorHash) return { tenantId: OPERATOR };
      const known = remembered.get(hash);
      if (known && known.until > Date.now()) return known.principal;
      for (const [other, { until }] of remembered) if (until <= Date.now()) remembered.delete(other);
      const found = await lookUp(hash);
      if (found) remembered.set(hash, found);
      return found?.principal;
    },
    forget: () => remembered.clear(),
    signPath({ tenantId, sessionId = "" }, path) {
      // Whole hours keep a link the same from one answer to the next, so that browsers can cache it.
      const claims = [tenantId, sessionId, Math.floor(Date.now() / HOUR_MS) + 2].join(".");
      return `${path}?signature=${claims}.${macOf(claims, path)}`;
    },
    async identifySigned(path, signature) {
      const [tenantId = "", sessionId, hour, mac = ""] = signature.split(".");
      const [given, expected] = [mac, macOf([tenantId, sessionId, hour].join("."), path)];
      if (!timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)))) return undefined;
      if (Number(hour) * HOUR_MS <= Date.now()) return undefined;
      if (sessionId) return (await store.sessions.get(sessionId)) && { tenantId, sessionId };
      return (await store.tenants.get(tenantId)) && { tenantId };
    },
  };
}

export function requireOperatorToResume(principal: Principal): void {
  if (isOperator(principal) && !principal.sessionId) return;
  throw new LegworkError("forbidden", "A restore from a backup has paused it, so only the operator can resume it.");
}

import { LegworkError } from "../../base/errors.ts";
import { newCredential, newId, sha256 } from "../../base/ids.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import { isExtensionOrigin, type Paired, type Pairing, type PairingCode } from "../../contract/pairings.ts";
import type { Run } from "../../contract/runs.ts";
import type { NewSession } from "../../contract/sessions.ts";
import type { PairingRow } from "../../store/pairings.ts";
import type { Context } from "../context.ts";
import { describeRun } from "../run-record.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Access } from "../tenants/access.ts";
import type { Audit } from "../tenants/audit.ts";
import { notFound, type Principal } from "../tenants/principal.ts";
import { newCode, plainCode } from "./codes.ts";

const CODE_LIFE_MS = 10 * 60_000;
const MOST_PAIRINGS = 1000;

/** The extensions that may work for a tenant. An `origin` is the request's `Origin` header. */
export interface Pairings {
  makeCode(tenantId: string, name: string | undefined): Promise<PairingCode>;
  pair(code: string, name: string, origin: string | undefined): Promise<Paired>;
  /** Undefined for a credential that is unknown or revoked, or that comes from elsewhere than its extension. */
  identify(credential: string, origin: string | undefined): Promise<Principal | undefined>;
  describe(principal: Principal): Promise<Pairing>;
  list(tenantId: string, query: PageQuery): Promise<Page<Pairing>>;
  /** Ends its credential and its sessions, and stops their work. */
  revoke(tenantId: string, id: string): Promise<void>;
  openSession(principal: Principal, source: "relayed" | "launched", left: AbortSignal): Promise<NewSession>;
  runs(principal: Principal, query: PageQuery): Promise<Page<Run>>;
  /** Throws unless this is the origin of the extension that made the session. */
  checkOrigin(sessionId: string, origin: string | undefined): Promise<void>;
}

const describe = ({ id, name, pairedAt }: PairingRow): Pairing => ({
  id,
  name,
  pairedAt: new Date(pairedAt ?? 0).toISOString(),
});

const notFromExtension = (): LegworkError => new LegworkError("forbidden", "Only Legwork's extension may do this.");

export function createPairings(
  { store, limits }: Context,
  parts: { sessions: Sessions; access: Access; audit: Audit },
): Pairings {
  const { audit } = parts;
  const { pairings } = store;

  async function find(tenantId: string, id = ""): Promise<PairingRow> {
    const row = await pairings.get(id);
    if (row?.tenantId !== tenantId) throw notFound("pairing", id);
    return row;
  }

  return {
    async makeCode(tenantId, name = "") {
      const createdAt = Date.now();
      await store.commit([pairings.removeCodesBefore(createdAt - CODE_LIFE_MS)]);
      if ((await pairings.count(tenantId)) >= MOST_PAIRINGS)
        throw new LegworkError("too_busy", `This key has ${MOST_PAIRINGS} paired browsers and codes. Revoke some.`);
      const [id, code] = [newId("pair"), newCode()];
      const unpaired = { credentialHash: null, origin: null, pairedAt: null };
      await store.commit([
        pairings.add({ id, tenantId, name, codeHash: sha256(plainCode(code)), createdAt, ...unpaired }),
      ]);
      return { id, code, expiresAt: new Date(createdAt + CODE_LIFE_MS).toISOString() };
    },
    async pair(code, name, origin) {
      if (origin !== undefined && !isExtensionOrigin(origin)) throw notFromExtension();
      const credential = newCredential("lwx");
      const fields = { credentialHash: sha256(credential), origin, pairedAt: Date.now() };
      const row = origin && (await pairings.redeem(sha256(plainCode(code)), Date.now() - CODE_LIFE_MS, name, fields));
      if (row && (await store.tenants.get(row.tenantId))) {
        await audit.record(
          { tenantId: row.tenantId },
          { action: "pairing.created", subject: row.id, details: { name: row.name } },
        );
        return { ...describe(row), credential };
      }
      throw new LegworkError("unauthorized", "That code is wrong, used or expired. Make a new one in the console.");
    },
    async identify(credential, origin) {
      const row = await pairings.withCredential(sha256(credential));
      // A browser leaves the header out of some GETs, but never out of a page's request to another origin.
      const isOwn = row && (origin === undefined || origin === row.origin);
      return isOwn && (await store.tenants.get(row.tenantId))
        ? { tenantId: row.tenantId, pairingId: row.id }
        : undefined;
    },
    describe: async ({ tenantId, pairingId }) => describe(await find(tenantId, pairingId)),
    list: async (tenantId, query) => mapPage(await pairings.list(tenantId, query), describe),
    async revoke(tenantId, id) {
      const { name } = await find(tenantId, id);
      await store.disk.makeRoomToDelete();
      await audit.record(
        { tenantId },
        { action: "pairing.revoked", subject: id, details: { name } },
        pairings.remove(id),
      );
      parts.access.forget();
      await parts.sessions.removeExpired();
    },
    openSession: ({ tenantId, pairingId = "" }, source, left) =>
      parts.sessions.create({ tenantId }, { browser: { source } }, left, ({ id }) =>
        pairings.addSession(pairingId, id),
      ),
    runs: async ({ tenantId, pairingId = "" }, query) =>
      mapPage(await pairings.runs(pairingId, query, limits.paceOf(tenantId)), describeRun),
    async checkOrigin(sessionId, origin) {
      if (!origin || origin !== (await pairings.ofSession(sessionId))?.origin) throw notFromExtension();
    },
  };
}

import { randomBytes } from "node:crypto";
import { messageOf } from "../../base/errors.ts";
import { newCredential, newId, sha256 } from "../../base/ids.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import type { Key, NewKey, Tenant } from "../../contract/tenants.ts";
import { OPERATOR, type TenantRow } from "../../store/tenants.ts";
import type { Context } from "../context.ts";
import type { Receipt } from "./idempotency.ts";
import { notFound } from "./principal.ts";

export interface Tenants {
  /** Makes the operator's tenant at the first start. With `needsKey`, returns a new key if it has none yet. */
  setUpOperator(needsKey: boolean): Promise<string | undefined>;
  create(name: string, receipt?: Receipt<NewKey>): Promise<NewKey>;
  describe(tenantId: string): Promise<Tenant>;
  list(query: PageQuery): Promise<Page<Key>>;
  /** Ends the tenant's key and tokens, then tells the listeners. Its data stays. */
  revoke(tenantId: string): Promise<void>;
  onRevoke(listener: (tenantId: string) => Promise<void>): void;
}

const keyOf = ({ id, name, createdAt }: TenantRow): Key => ({ id, name, createdAt: new Date(createdAt).toISOString() });

export function createTenants({ store, log }: Context): Tenants {
  const listeners: ((tenantId: string) => Promise<void>)[] = [];

  function newRow(id: string, name: string, keyHash: string | null): TenantRow {
    const webhookSecret = store.vault.seal(`whsec_${randomBytes(32).toString("base64")}`);
    return { id, name, keyHash, webhookSecret, createdAt: Date.now(), revokedAt: null };
  }

  async function describe(tenantId: string): Promise<Tenant> {
    const row = await store.tenants.get(tenantId);
    if (!row) throw notFound("key", tenantId);
    return { ...keyOf(row), operator: row.id === OPERATOR, webhookSecret: store.vault.open(row.webhookSecret) };
  }

  return {
    async setUpOperator(needsKey) {
      await store.commit([store.tenants.add(newRow(OPERATOR, "Operator", null))]);
      await describe(OPERATOR).catch((error: unknown) => log.error(messageOf(error)));
      const key = newCredential("lwk");
      return needsKey && (await store.tenants.setFirstKey(OPERATOR, sha256(key))) ? key : undefined;
    },
    async create(name, receipt) {
      const key = newCredential("lwk");
      const row = newRow(newId("key"), name, sha256(key));
      const created = { ...keyOf(row), key, webhookSecret: store.vault.open(row.webhookSecret) };
      await store.commit([store.tenants.add(row), ...(receipt?.(created) ?? [])]);
      return created;
    },
    describe,
    list: async (query) => mapPage(await store.tenants.list(query), keyOf),
    async revoke(tenantId) {
      if (tenantId === OPERATOR || !(await store.tenants.get(tenantId))) throw notFound("key", tenantId);
      await store.commit([store.tenants.revoke(tenantId), store.sessions.expireAll(tenantId)]);
      for (const listener of listeners) await listener(tenantId);
    },
    onRevoke: (listener) => void listeners.push(listener),
  };
}

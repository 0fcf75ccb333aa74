import { LegworkError } from "../../base/errors.ts";
import { newCredential, newId, newWebhookSecret, sha256 } from "../../base/ids.ts";
import type { Page, PageQuery } from "../../contract/lists.ts";
import { mapPage } from "../../contract/lists.ts";
import type { Key, KeyEdit, KeyRequest, NewKey, Tenant } from "../../contract/tenants.ts";
import type { Write } from "../../store/database.ts";
import type { TenantRow } from "../../store/tenants.ts";
import { OPERATOR } from "../../store/tenants.ts";
import type { Context } from "../context.ts";
import { timeOf } from "../run-record.ts";
import type { Access } from "./access.ts";
import type { Audit, AuditEvent } from "./audit.ts";
import type { SaveAnswer } from "./idempotency.ts";
import type { Principal } from "./principal.ts";
import { notFound } from "./principal.ts";

/** What changes a key is the operator's doing, and goes into the audit trail. */
export interface Tenants {
  /** Makes the operator's tenant at the first start. With `needsKey`, returns a new key if it has none yet. */
  setUpOperator(needsKey: boolean): Promise<string | undefined>;
  create(request: KeyRequest, saveAnswer?: SaveAnswer<NewKey>): Promise<NewKey>;
  describe(tenantId: string): Promise<Tenant>;
  /** Also a revoked one. */
  get(tenantId: string): Promise<Key>;
  list(query: PageQuery & { withRevoked: boolean }): Promise<Page<Key>>;
  edit(tenantId: string, edit: KeyEdit): Promise<Key>;
  /** Replaces the key. The tenant's data, sessions and work stay. */
  rotate(tenantId: string, saveAnswer?: SaveAnswer<NewKey>): Promise<NewKey>;
  /** Ends the tenant's key and tokens, then tells the listeners. Its data stays. */
  revoke(tenantId: string): Promise<void>;
  onRevoke(listener: (tenantId: string) => Promise<void>): void;
}

export const THE_OPERATOR: Principal = { tenantId: OPERATOR };

export function describeKey({ id, name, createdAt, revokedAt, limits, storedBytes }: TenantRow): Key {
  return { id, name, createdAt: new Date(createdAt).toISOString(), revokedAt: timeOf(revokedAt), limits, storedBytes };
}

export function createTenants({ store, settings }: Context, access: Access, audit: Audit): Tenants {
  const listeners: ((tenantId: string) => Promise<void>)[] = [];

  function newRow(id: string, { name, limits = {} }: KeyRequest, keyHash: string | null): TenantRow {
    const webhookSecret = store.vault.seal(newWebhookSecret());
    return { id, name, keyHash, webhookSecret, createdAt: Date.now(), revokedAt: null, limits, storedBytes: 0 };
  }

  function existing(row: TenantRow | undefined, id: string): TenantRow {
    if (!row) throw notFound("key", id);
    return row;
  }

  const live = async (id: string): Promise<TenantRow> => existing(await store.tenants.get(id), id);
  const withSecret = (row: TenantRow): Omit<NewKey, "key"> => ({
    ...describeKey(row),
    webhookSecret: store.vault.open(row.webhookSecret),
  });

  function change({ id, name }: TenantRow, action: AuditEvent["action"], writes: Write[], details = {}): Promise<void> {
    return audit.record(THE_OPERATOR, { action, subject: id, tenantId: id, details: { name, ...details } }, writes);
  }

  return {
    async setUpOperator(needsKey) {
      await store.commit([store.tenants.add(newRow(OPERATOR, { name: "Operator" }, null))]);
      const key = newCredential("lwk");
      return needsKey && (await store.tenants.setFirstKey(OPERATOR, sha256(key))) ? key : undefined;
    },
    async create(request, saveAnswer) {
      const key = newCredential("lwk");
      const row = newRow(newId("key"), request, sha256(key));
      const created = { ...withSecret(row), key };
      await change(row, "key.created", [store.tenants.add(row), ...(saveAnswer?.(created) ?? [])], request);
      return created;
    },
    describe: async (id) => ({ ...withSecret(await live(id)), operator: id === OPERATOR }),
    get: async (id) => describeKey(existing(await store.tenants.find(id), id)),
    list: async (query) => mapPage(await store.tenants.list(query), describeKey),
    async edit(id, edit) {
      const row = existing(await store.tenants.find(id), id);
      const fields = { name: edit.name ?? row.name, limits: { ...row.limits, ...edit.limits } };
      await change(row, "key.edited", [store.tenants.update(id, fields)], edit);
      return describeKey({ ...row, ...fields });
    },
    async rotate(id, saveAnswer) {
      if (id === OPERATOR && settings.LEGWORK_API_KEY) {
        throw new LegworkError("conflict", "The operator's key is LEGWORK_API_KEY. Change that setting, and restart.");
      }
      const row = await live(id);
      const rotated = { ...withSecret(row), key: newCredential("lwk") };
      await change(row, "key.rotated", [
        store.tenants.update(id, { keyHash: sha256(rotated.key) }),
        ...(saveAnswer?.(rotated) ?? []),
      ]);
      access.forget();
      return rotated;
    },
    async revoke(id) {
      if (id === OPERATOR) throw notFound("key", id);
      const row = await live(id);
      await store.disk.makeRoomToDelete();
      await change(row, "key.revoked", [store.tenants.revoke(id), store.sessions.expireAll(id)]);
      access.forget();
      for (const listener of listeners) await listener(id);
    },
    onRevoke: (listener) => void listeners.push(listener),
  };
}

import type { Page, PageQuery } from "../../contract/lists.ts";
import { mapPage } from "../../contract/lists.ts";
import type { AuditEntry, AuditFilter } from "../../contract/operations.ts";
import type { AuditRow } from "../../store/audit.ts";
import type { Write } from "../../store/database.ts";
import type { Context } from "../context.ts";
import { isOperator } from "./access.ts";
import type { Principal } from "./principal.ts";

/** Who did what, to whose key or work. Entries are never changed or pruned, and hold no task, var or secret. */
export interface Audit {
  /** `tenantId` is whom it concerns, if that is not the actor. */
  record(actor: Principal, event: AuditEvent, alongside?: Write[]): Promise<void>;
  /** The operator reads every tenant's entries, and a tenant its own. */
  list(principal: Principal, query: PageQuery & AuditFilter): Promise<Page<AuditEntry>>;
}

export type AuditEvent = Pick<AuditRow, "action" | "subject"> & Partial<Pick<AuditRow, "tenantId" | "details">>;

export function createAudit({ store, log }: Context): Audit {
  return {
    async record(principal, { action, subject, tenantId = principal.tenantId, details = {} }, alongside = []) {
      const actor = principal.sessionId ?? principal.tenantId;
      await store.commit([...alongside, store.audit.add({ tenantId, actor, action, subject, details })]);
      log.info({ tenantId, actor, event: action }, `Audit: ${action} ${subject}, by ${actor}`);
    },
    async list(principal, query) {
      const page = await store.audit.list(isOperator(principal) ? query : { ...query, keyId: principal.tenantId });
      return mapPage(page, ({ tenantId, createdAt, ...entry }) => ({
        ...entry,
        keyId: tenantId,
        createdAt: new Date(createdAt).toISOString(),
      }));
    },
  };
}

import { LegworkError } from "../../base/errors.ts";
import { newCredential, newId, sha256 } from "../../base/ids.ts";
import { Redactor } from "../../base/redactor.ts";
import type { Failure } from "../../contract/errors.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import type { Message, NewSession, Session, SessionRequest, SessionSetup } from "../../contract/sessions.ts";
import type { MessageRow, SessionRow } from "../../store/sessions.ts";
import { OtherMachineError } from "../cluster/machines.ts";
import type { Context } from "../context.ts";
import { Folder } from "../files/folder.ts";
import type { Access } from "../tenants/access.ts";
import type { SaveAnswer } from "../tenants/idempotency.ts";
import { notFound, owned, type Principal } from "../tenants/principal.ts";
import type { Quotas } from "../tenants/quotas.ts";
import type { OpenBrowser } from "./browsers.ts";
import { LiveSession } from "./live-session.ts";
import { isPooled } from "./sources.ts";

export interface Sessions {
  /** If `left` has aborted by the time that there is a browser, nobody would learn the id, so no session is made. */
  create(
    principal: Principal,
    setup: SessionRequest,
    left: AbortSignal,
    saveAnswer?: SaveAnswer<NewSession>,
  ): Promise<NewSession>;
  /** The principal's session. Throws `OtherMachineError` if another machine has it. */
  find(principal: Principal, id: string): Promise<LiveSession>;
  /** Its files, on any machine: fly.io cannot pass a large upload on to another. */
  folderOf(principal: Principal, id: string): Promise<Folder>;
  describe(session: LiveSession): Session;
  list(principal: Principal, query: PageQuery): Promise<Page<Session>>;
  /** Stops its runs and jobs, then ends its browser and token and deletes its files. */
  remove(session: LiveSession): Promise<void>;
  messages(session: LiveSession, query: PageQuery): Promise<Page<Message>>;
  clearMessages(session: LiveSession): Promise<void>;
  removeExpired(): Promise<void>;
  /**
   * The listener is called once a session's work has ended, and before the session is gone.
   * Not for an attached or relayed one: no browser of the pool could stand in for that.
   */
  onEnd(listener: (id: string, setup: SessionSetup) => Promise<void>): void;
  /** Stores each session's login for the next start, and gives up the browsers. */
  close(): Promise<void>;
}

/** Another machine gets this long to end its own expired session before it is taken to be gone. */
const ABANDONED_AFTER_MS = 3_600_000;

export function sessionExpired(id: string): LegworkError {
  const advice =
    "Retry a job, with a new `sessionId` if it needs a login. For a run, check `committed` before you send it again.";
  return new LegworkError("interrupted", `The session ${id} has expired. ${advice}`).because("session_expired");
}

export function describeMessage({ role, content, runId, createdAt }: MessageRow): Message {
  return { role, content, runId, createdAt: new Date(createdAt).toISOString() };
}

export function createSessions(
  context: Context,
  { openBrowser, access, quotas }: { openBrowser: OpenBrowser; access: Access; quotas: Quotas },
): Sessions {
  const { store, settings, machine, bus, limits } = context;
  const listeners: Parameters<Sessions["onEnd"]>[0][] = [];
  const live = new Map<string, LiveSession>();

  function describeRow({ id, setup, createdAt, expiresAt }: SessionRow): Session {
    const { profile = null, browser, cdp = false } = store.vault.open(setup);
    return {
      id,
      status: live.get(id)?.status ?? "idle",
      profile,
      browser: browser?.source ?? "launched",
      cdp,
      createdAt: new Date(createdAt).toISOString(),
      expiresAt: new Date(expiresAt).toISOString(),
    };
  }

  const open = (row: SessionRow): LiveSession => new LiveSession(context, openBrowser, row, () => remove(row));

  async function load({ tenantId }: Principal, id: string): Promise<LiveSession | undefined> {
    const row = await store.sessions.get(id);
    if (row?.tenantId !== tenantId) return undefined;
    if (row.machine !== machine) throw new OtherMachineError(row.machine);
    const session = live.get(id) ?? open(row);
    live.set(id, session);
    return session;
  }

  async function remove({ id, setup }: SessionRow, failure?: Failure): Promise<void> {
    await store.disk.makeRoomToDelete();
    const session = live.get(id);
    if (session) {
      session.ending = { failure };
      for (const workId of session.pending) bus.control.publish(workId, { type: "stop", failure });
      session.screen.close();
      await session.takeTurn(() => session.close(false));
    }
    const { browser, cdp: _cdp, ...rules } = store.vault.open(setup);
    if (isPooled(browser)) for (const listener of listeners) await listener(id, rules);
    await store.files.remove([id]);
    await store.uploads.removeOfSession(id);
    await store.commit([store.messages.clear(id), store.sessions.remove(id)]);
    live.delete(id);
    access.forget();
  }

  return {
    async create(principal, setup, left, saveAnswer) {
      await quotas.checkSessions(principal);
      const token = newCredential("lwt");
      const createdAt = Date.now();
      const row: SessionRow = {
        id: newId("ses"),
        tenantId: principal.tenantId,
        tokenHash: sha256(token),
        machine,
        setup: store.vault.seal(setup),
        saved: null,
        createdAt,
        expiresAt: createdAt + settings.SESSION_TTL_MS,
      };
      const session = open(row);
      live.set(row.id, session);
      try {
        // The extension connects only once it knows the session.
        using _lease = session.relay ? undefined : await session.lease();
        if (left.aborted) throw new LegworkError("too_busy", "The client left before a browser was free.");
        // Others may have been made while this one waited for its browser.
        await quotas.checkSessions(principal);
        const created = { ...describeRow(row), token };
        await store.commit([store.sessions.add(row), ...(saveAnswer?.(created) ?? [])]);
        return created;
      } catch (error) {
        live.delete(row.id);
        await session.close(false);
        throw error;
      }
    },
    async find(principal, id) {
      if (principal.sessionId && principal.sessionId !== id) throw notFound("session", id);
      const session = live.get(id) ?? (await load(principal, id));
      if (session?.row.tenantId !== principal.tenantId || session.row.expiresAt <= Date.now())
        throw notFound("session", id);
      return session;
    },
    async folderOf(principal, id) {
      const row = await store.sessions.get(id);
      const { tenantId } = owned(principal, row && { tenantId: row.tenantId, sessionId: id }, "session", id);
      return live.get(id)?.folder ?? new Folder(context, { id, tenantId }, new Redactor());
    },
    describe: (session) => describeRow(session.row),
    list: async ({ tenantId }, query) => mapPage(await store.sessions.list(tenantId, query), describeRow),
    remove: (session) => remove(session.row),
    onEnd: (listener) => void listeners.push(listener),
    messages: async (session, query) =>
      mapPage(await store.messages.list(session.row.id, query, limits.paceOf(session.row.tenantId)), describeMessage),
    clearMessages: (session) => store.commit([store.messages.clear(session.row.id)]),
    async removeExpired() {
      for (const row of await store.sessions.expired()) {
        if (row.machine === machine || row.expiresAt < Date.now() - ABANDONED_AFTER_MS)
          await remove(row, sessionExpired(row.id).toFailure());
      }
    },
    async close() {
      await Promise.allSettled([...live.values()].map((session) => session.close(true)));
    },
  };
}

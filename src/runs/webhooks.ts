import { Webhook } from "standardwebhooks";
import { within } from "../base/deadline.ts";
import { messageOf } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { MB } from "../base/units.ts";
import type { GuardedFetch } from "../net/fetch.ts";
import type { Write } from "../store/database.ts";
import { fitting } from "../store/paging.ts";
import { createWebhookStore, type WebhookRow } from "../store/webhooks.ts";
import type { Context } from "./context.ts";
import { inBackground } from "./failures.ts";
import { type Repeater, repeat } from "./repeat.ts";

/** The waits between tries, in seconds: about 28 hours in all. */
const BACKOFF_S = [1, 3, 10, 30, 120, 600, 1800, 7200, 18_000, 36_000, 36_000];
const TIMEOUT_MS = 15_000;
/** A try whose machine died is made again after this long. */
const LOST_AFTER_MS = TIMEOUT_MS + 3000;
/** For each tenant, so that a receiver that hangs holds up only its own tenant's messages. */
const AT_ONCE = { messages: 16, bytes: 8 * MB };
const POLL_MS = 1000;
/** Long enough for the commit that holds a new message. */
const COMMIT_MS = 25;
const GONE = 410;

export interface Webhooks {
  /** The writes that queue a message, if the run or job has a webhook. Commit them with what the message tells. */
  tell(subject: { tenantId: string; webhook: string | null }, type: string, data: unknown): Write[];
  start(): void;
  /** Cuts short the tries under way; the next start makes them again. */
  stop(): Promise<void>;
}

/** Delivers each message at least once, under one `webhook-id`, from whichever machine claims it. */
export function createWebhooks({ store, log }: Context, fetch: GuardedFetch): Webhooks {
  const messages = createWebhookStore(store.db);
  const underWay = new Map<Promise<void>, { tenantId: string; bytes: number }>();
  const stopping = new AbortController();
  let poller: Repeater | undefined;

  /** Gives the answer's status; a tenant whose key was revoked is told nothing more. */
  async function post({ id, tenantId, url, body }: WebhookRow): Promise<number> {
    const tenant = await store.tenants.get(tenantId);
    if (!tenant) return GONE;
    const now = new Date();
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(store.vault.open(tenant.webhookSecret)).sign(id, now, body),
    };
    const { signal } = stopping;
    return (await fetch(url, { method: "POST", headers, body, redirect: "manual", timeoutMs: TIMEOUT_MS, signal }))
      .status;
  }

  async function deliver(message: WebhookRow): Promise<void> {
    const { id, tenantId, url, tries } = message;
    const answer = await post(message).catch(messageOf);
    if (typeof answer === "number" && answer >= 200 && answer < 300) return store.commit([messages.remove(id)]);
    if (stopping.signal.aborted) return store.commit([messages.postpone(id, Date.now())]);
    const waitS = answer === GONE ? undefined : BACKOFF_S[tries - 1];
    const next = waitS ? `Trying again in ${waitS} s.` : "Giving up.";
    // The rest of the address may be a credential.
    log.warn({ tenantId, webhookId: id }, `The webhook to ${new URL(url).host} failed (${answer}). ${next}`);
    if (!waitS) return store.commit([messages.remove(id)]);
    const waitMs = Math.round(waitS * 1000 * (1 + Math.random() / 10));
    await store.commit([messages.postpone(id, Date.now() + waitMs)]);
  }

  async function sendDueOf(tenantId: string): Promise<void> {
    const begun = [...underWay.values()].filter((each) => each.tenantId === tenantId);
    const due = await messages.due(tenantId, AT_ONCE.messages - begun.length);
    const room = fitting([...begun, ...due], AT_ONCE.bytes).count - begun.length;
    for (const { id, bytes } of due.slice(0, Math.max(0, room))) {
      const message = await messages.claim(id, Date.now() + LOST_AFTER_MS);
      if (!message) continue;
      const delivery: Promise<void> = deliver(message).finally(() => {
        underWay.delete(delivery);
        poller?.soon(0);
      });
      underWay.set(delivery, { tenantId, bytes });
      inBackground(delivery, log);
    }
  }

  async function sendDue(): Promise<void> {
    for (const tenantId of await messages.tenantsDue()) await sendDueOf(tenantId);
  }

  return {
    tell({ tenantId, webhook }, type, data) {
      if (!webhook) return [];
      const body = JSON.stringify({ type, timestamp: new Date().toISOString(), data });
      poller?.soon(COMMIT_MS);
      return [messages.add({ id: newId("msg"), tenantId, url: webhook, body, tries: 0, dueAt: Date.now() })];
    },
    start() {
      poller = repeat(sendDue, POLL_MS, log);
    },
    async stop() {
      await poller?.stop();
      // A receiver that is answering now should not be told twice.
      await within(POLL_MS, Promise.allSettled(underWay.keys()), () => stopping.abort());
      await Promise.allSettled(underWay.keys());
    },
  };
}

import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { BrowserState } from "../../browser/types.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import type { Profile } from "../../contract/sessions.ts";
import type { ListedProfile, ProfileHold, ProfileRow } from "../../store/profiles.ts";
import type { Context } from "../context.ts";
import { inBackground } from "../failures.ts";
import { timeOf } from "../run-record.ts";
import { notFound } from "../tenants/principal.ts";

/** A hold lapses unless renewed, so that a machine that has died does not keep a profile for ever. */
const HOLD_MS = 60_000;
const RETRY_MS = 200;

/** The right to write a profile, until disposed. */
export interface HeldProfile extends AsyncDisposable {
  state?: BrowserState;
  save(state: BrowserState): Promise<void>;
}

export interface Profiles {
  /** Waits up to `waitMs` for another holder to let go, then throws `conflict`. */
  hold(claim: Omit<ProfileHold, "machine">, wait: { waitMs: number; signal?: AbortSignal }): Promise<HeldProfile>;
  get(tenantId: string, name: string): Promise<Profile>;
  list(tenantId: string, query: PageQuery): Promise<Page<Profile>>;
  remove(tenantId: string, name: string): Promise<void>;
}

function describe({ name, heldUntil, createdAt, savedAt }: ListedProfile): Profile {
  return {
    name,
    inUse: heldUntil > Date.now(),
    createdAt: new Date(createdAt).toISOString(),
    savedAt: timeOf(savedAt),
  };
}

function inUse(name: string, holder?: string | null): LegworkError {
  const advice = "Wait until that is done with it, or end it.";
  return new LegworkError("conflict", `The profile "${name}" is in use by ${holder ?? "another"}. ${advice}`);
}

export function createProfiles({ store, machine, log }: Context): Profiles {
  function held(hold: ProfileHold, state: BrowserState | undefined): HeldProfile {
    const renewal = setInterval(() => inBackground(store.profiles.hold(hold, Date.now() + HOLD_MS), log), HOLD_MS / 3);
    return {
      state,
      save: ({ cookies, localStorage }) =>
        store.commit([store.profiles.save(hold, store.vault.seal({ cookies, localStorage }))]),
      async [Symbol.asyncDispose]() {
        clearInterval(renewal);
        await store.commit([store.profiles.release(hold)]);
      },
    };
  }

  async function find(tenantId: string, name: string): Promise<ProfileRow> {
    const row = await store.profiles.get(tenantId, name);
    if (!row) throw notFound("profile", name);
    return row;
  }

  return {
    async hold(claim, { waitMs, signal }) {
      const hold = { ...claim, machine };
      const deadline = Date.now() + waitMs;
      for (;;) {
        const row = await store.profiles.hold(hold, Date.now() + HOLD_MS);
        if (row) {
          try {
            return held(hold, row.state ? store.vault.open<BrowserState>(row.state) : undefined);
          } catch (error) {
            await store.commit([store.profiles.release(hold)]);
            throw error;
          }
        }
        if (Date.now() >= deadline)
          throw inUse(hold.name, (await store.profiles.get(hold.tenantId, hold.name))?.holder);
        await sleep(RETRY_MS, signal);
      }
    },
    get: async (tenantId, name) => describe(await find(tenantId, name)),
    list: async (tenantId, query) => mapPage(await store.profiles.list(tenantId, query), describe),
    async remove(tenantId, name) {
      if (!(await store.profiles.remove(tenantId, name))) throw inUse(name, (await find(tenantId, name)).holder);
    },
  };
}

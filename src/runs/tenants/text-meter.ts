import { LegworkError } from "../../base/errors.ts";
import type { Driver } from "../../browser/types.ts";
import type { ActionResult } from "../../contract/actions.ts";
import { ACTION_TRAITS } from "../../contract/actions.ts";

/** What one run, or one list of a session's actions, may read: ten of the longest pages. */
const MOST_READ = 20_000_000;
/** What it may hold in all, with the pages that it has only passed through. */
const MOST_HELD = 60_000_000;

/** Counts the characters that a run has taken from pages, and holds in memory until it is disposed. */
export interface TextMeter extends Disposable {
  /** Gives the failure, and counts nothing, if they are too many. */
  add(characters: number, kind: "read" | "seen"): LegworkError | undefined;
}

const exceeded = (message: string): LegworkError => new LegworkError("limit_exceeded", message, { limit: "text" });

/** All of a tenant's meters together stay within `mostFor` it. */
export function createTextMeters(mostFor: (tenantId: string) => number): (tenantId: string) => TextMeter {
  const open = new Set<{ tenantId: string; read: number; seen: number }>();
  return (tenantId) => {
    const own = { tenantId, read: 0, seen: 0 };
    open.add(own);
    return {
      add(characters, kind) {
        if (kind === "read" && own.read + characters > MOST_READ) {
          return exceeded(
            "This would read more than 20,000,000 characters in all. Read parts of pages, or split the work.",
          );
        }
        if (own.read + own.seen + characters > MOST_HELD) {
          return exceeded("The pages of this run hold more than 60,000,000 characters in all. Split the work.");
        }
        const ofTenant = [...open].filter((each) => each.tenantId === tenantId);
        if (ofTenant.reduce((sum, { read, seen }) => sum + read + seen, characters) > mostFor(tenantId)) {
          const most = mostFor(tenantId).toLocaleString("en");
          return exceeded(`This key's runs hold ${most} characters of pages between them. Run fewer at once.`);
        }
        own[kind] += characters;
        return undefined;
      },
      [Symbol.dispose]: () => void open.delete(own),
    };
  };
}

const sizeOf = (result: ActionResult): number =>
  result.ok ? (result.text?.length ?? 0) + (result.rows ? JSON.stringify(result.rows).length : 0) : 0;

/** The driver, with what it takes from pages counted. An action that reads too much fails. */
export function metered<Tabs extends Driver>(driver: Tabs, meter: TextMeter): Tabs {
  let lastSeen = "";
  const counted: Pick<Driver, "act" | "inspect"> = {
    async act(action, options) {
      const outcome = await driver.act(action, options);
      const failure = ACTION_TRAITS[action.type].answers && meter.add(sizeOf(outcome.result), "read");
      return failure ? { ...outcome, result: { ok: false, error: failure.toFailure() } } : outcome;
    },
    async inspect(withLists) {
      const facts = await driver.inspect(withLists);
      // A run keeps an unchanged text only once.
      const failure = facts.text === lastSeen ? undefined : meter.add(facts.text.length, "seen");
      if (failure) throw failure;
      lastSeen = facts.text;
      return facts;
    },
  };
  return Object.assign(Object.create(driver), counted);
}

import { setbackOf } from "../agent/setbacks/setback.ts";
import { sleep } from "../base/deadline.ts";
import { LegworkError } from "../base/errors.ts";
import type { Lane } from "../browser/types.ts";
import type { ItemRow } from "../store/job-items.ts";
import type { JobRow } from "../store/jobs.ts";
import type { RunRow } from "../store/runs.ts";
import type { JobBrowser } from "./browsers.ts";
import { hasCrashed } from "./item-end.ts";
import type { ItemRuns } from "./item-runs.ts";
import { openLanes } from "./lanes.ts";
import type { Learning } from "./learning.ts";
import type { JobLogin } from "./login.ts";
import type { Plan } from "./plan.ts";
import type { JobStates } from "./states.ts";

/** How often a job that waits for its next start checks whether it was stopped or paused. */
const LOOK_MS = 500;

/** What a job works with while it has one browser. */
export interface Batch {
  job: JobRow;
  plan: Plan;
  states: JobStates;
  learning: Learning;
  login?: JobLogin;
  held: JobBrowser;
  runs: ItemRuns;
  /** Once it aborts, no more items start. */
  signal: AbortSignal;
}

/** Signs in for the job. The run borrows the next item, which stays queued. Throws on failure. */
export async function signIn({ job, plan, held, runs, signal }: Batch, login: JobLogin): Promise<void> {
  const { driver, openLane } = held.browser;
  login.guardAccount();
  await sleep(login.msUntilFreshCode, signal);
  const item = await runs.claim(0);
  if (!item) return;
  const ended = await runs.run(item, {
    request: { ...plan.requestFor(item.vars), dryRun: undefined },
    jobContext: { onlySignsIn: true, login, waitsForSite: plan.waitsForSite(job) },
    takeTabs: async () => ({ driver, openLane }),
  });
  if (ended.error && !hasCrashed(ended) && !setbackOf(ended.error).siteBusy) throw LegworkError.of(ended.error);
  if (ended.status !== "succeeded") return;
  const [landing, storage] = [driver.url, await driver.tabStorage()];
  await held.keepState();
  login.signedIn(landing, storage);
}

/** Runs items until none is left to start, the browser dies or is wanted by others, or the sign-in is due. */
export async function runItems({ job, plan, states, learning, login, held, runs, signal }: Batch): Promise<void> {
  const { browser } = held;
  await using lanes = await openLanes(browser, plan.isolates, login?.storage);
  const underWay = new Set<Promise<void>>();
  let hasRunItem = false;
  let fault: { error: unknown } | undefined;

  async function runItem(item: ItemRow, now: JobRow): Promise<void> {
    const own = plan.requestFor(item.vars, login?.landing ?? (job.sessionId ? browser.driver.url : undefined));
    const request = { ...own, confirm: own.confirm ?? (item.onlyConfirms ? (item.readBack ?? undefined) : undefined) };
    const reportIgnored = (names: string[]): void => states.noteIgnored(now, names);
    let lane: Lane | undefined;
    let ended: RunRow | undefined;
    try {
      ended = await runs.run(item, {
        request,
        jobContext: {
          onlyConfirms: item.onlyConfirms,
          login,
          waitsForSite: plan.waitsForSite(now),
          reportIgnored,
          dateOf: plan.datesOf(item),
        },
        admit: (run) => learning.admit(run),
        async takeTabs() {
          lane = await lanes.take();
          return { driver: lane, openLane: lane.openLane };
        },
      });
      hasRunItem = true;
      learning.ended(ended);
      login?.itemEnded(ended);
    } finally {
      // An address that differs only after "#" would not load the page anew.
      const loadsOwnPage = request.url !== undefined && !/#|^\{\{/.test(request.url);
      if (lane) await lanes.giveBack(lane, ended?.status === "succeeded" && loadsOwnPage);
    }
  }

  /** Starts an item if one may start now. Otherwise returns the wait in ms, if that is known. */
  async function startItem(): Promise<"started" | number | undefined> {
    const mustYield = (hasRunItem || job.troubledSince !== null) && held.isWanted();
    if (fault || signal.aborted || !browser.alive || mustYield || login?.isDue) return undefined;
    const now = await states.jobs.get(job.id);
    if (!now || !plan.hasWorkFor(now) || !learning.allowsAnother(now, underWay.size)) return undefined;
    if (underWay.size >= plan.room(now)) return undefined;
    if (now.nextStartAt > Date.now()) return now.nextStartAt - Date.now();
    const item = await runs.claim(plan.gapMs);
    if (!item) return undefined;
    const running: Promise<void> = runItem(item, now)
      .catch((error: unknown) => {
        fault = { error };
      })
      .finally(() => underWay.delete(running));
    underWay.add(running);
    return "started";
  }

  try {
    for (;;) {
      const before = underWay.size;
      const next = await startItem();
      if (next === "started" || underWay.size < before) continue;
      if (next === undefined && underWay.size === 0) break;
      await Promise.race([...underWay, ...(next === undefined ? [] : [sleep(Math.min(next, LOOK_MS))])]);
    }
  } finally {
    await Promise.all(underWay);
  }
  if (fault) throw fault.error;
}

import type { Agent } from "../../agent/host.ts";
import { sleep, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { isDuplicate } from "../../store/failures.ts";
import type { RunRow } from "../../store/runs.ts";
import type { Context } from "../context.ts";
import { explain } from "../failures.ts";
import { isUnstarted, QUEUED_EVENT_ID } from "../run-record.ts";
import { Screen } from "../sessions/screen.ts";
import type { Quotas } from "../tenants/quotas.ts";
import type { AcquireBrowser } from "./run-browser.ts";
import { endingFor, promptOf, Stopped, work } from "./run-work.ts";
import { type Ending, type EndListener, RunWriter } from "./run-writer.ts";

const STORE_RETRY_MS = 1000;

export interface Executor {
  /**
   * Takes a stored run from `queued` to its end, and returns its row. Undefined if it was not this call's to run:
   * it had been stopped or started elsewhere, or the server is stopping and it stays queued.
   */
  execute(runId: string, acquireBrowser: AcquireBrowser): Promise<RunRow | undefined>;
  /** Ends a run that nobody is working on. False if someone else has moved it on since `row` was read. */
  end(row: RunRow, ending: Ending): Promise<boolean>;
  onEnd(listener: EndListener): void;
  /** The row of a run that has ended here but could not be stored yet. */
  unsaved(runId: string): RunRow | undefined;
  screenOf(runId: string): Screen | undefined;
  /** Starts no more, gives the started runs `graceMs` to end, then interrupts them. */
  drain(graceMs: number): Promise<void>;
}

export function interruption(cause: string): LegworkError {
  const advice = "If it had sent anything by then, check the site before you run it again.";
  return new LegworkError("interrupted", `${cause} while the run was under way. ${advice}`);
}

interface Underway {
  controller: AbortController;
  done: Promise<unknown>;
  /** Set once the run has a browser. */
  screen?: Screen;
}

export function createExecutor(context: Context, team: { agent: Agent; quotas: Quotas }): Executor {
  const { store, bus, log } = context;
  const underway = new Map<string, Underway>();
  const unsaved = new Map<string, RunRow>();
  const listeners: EndListener[] = [];
  let isDraining = false;

  function isSettledElsewhere(runId: string): Promise<boolean> {
    return store.runs.get(runId).then(
      (stored) => stored?.endedAt !== null,
      () => false,
    );
  }

  /** False if another writer came first. Anything else, such as a full disk, is tried until it works. */
  async function storeEnd(writer: RunWriter, ending: Ending): Promise<boolean> {
    const { row } = writer;
    const events = writer.end(ending, listeners);
    try {
      for (;;) {
        const failure = await events.flush().then(
          () => undefined,
          (error: unknown) => error,
        );
        if (!failure || isDuplicate(failure)) return !failure;
        if (isDraining) throw failure;
        if (await isSettledElsewhere(row.id)) return false;
        if (!unsaved.has(row.id)) explain(failure, log);
        unsaved.set(row.id, row);
        await sleep(STORE_RETRY_MS);
      }
    } finally {
      unsaved.delete(row.id);
    }
  }

  /** Undefined if the run is not to be ended by this call. */
  async function attempt(
    writer: RunWriter,
    acquireBrowser: AcquireBrowser,
    state: Underway,
  ): Promise<Ending | undefined> {
    const { row } = writer;
    const { controller } = state;
    const cleanUp = new AsyncDisposableStack();
    try {
      if (row.request === null) return undefined;
      const request = store.vault.open(row.request);
      const browser = cleanUp.use(await acquireBrowser(row, request, controller.signal));
      controller.signal.throwIfAborted();
      const screen = browser.screen ?? cleanUp.adopt(new Screen(), (own) => own.close());
      if (!browser.screen) screen.show(browser.driver);
      state.screen = screen;
      await writer.start(browser.redactor.text(promptOf(request))).flush();
      return await work(context, team, request, { writer, browser, screen, controller });
    } catch (error) {
      const staysQueued = isDraining && row.startedAt === null && !(error instanceof Stopped);
      return staysQueued || isDuplicate(error) ? undefined : endingFor(error, context, row);
    } finally {
      // Before the end is announced, so that whoever hears it finds the profile saved and the browser free.
      await cleanUp.disposeAsync().catch((error: unknown) => explain(error, log));
    }
  }

  async function execute(runId: string, acquireBrowser: AcquireBrowser): Promise<RunRow | undefined> {
    if (isDraining || underway.has(runId)) return undefined;
    const done = Promise.withResolvers<void>();
    const state: Underway = { controller: new AbortController(), done: done.promise };
    underway.set(runId, state);
    using _orders = bus.control.subscribe(runId, (order) => {
      if (order.type === "stop") state.controller.abort(order.failure ? LegworkError.of(order.failure) : new Stopped());
    });
    try {
      const row = await store.runs.get(runId);
      if (row?.status !== "queued") return undefined;
      const writer = new RunWriter(context, row, QUEUED_EVENT_ID);
      const ending = await attempt(writer, acquireBrowser, state);
      return ending && (await storeEnd(writer, ending)) ? row : undefined;
    } finally {
      underway.delete(runId);
      done.resolve();
    }
  }

  return {
    execute,
    async end(row, ending) {
      const lastEventId = isUnstarted(row.status) ? QUEUED_EVENT_ID : await store.events.lastId(row.id);
      const events = new RunWriter(context, row, lastEventId).end(ending, listeners);
      try {
        await events.flush();
        return true;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw error;
      }
    },
    onEnd: (listener) => void listeners.push(listener),
    unsaved: (runId) => unsaved.get(runId),
    screenOf: (runId) => underway.get(runId)?.screen,
    async drain(graceMs) {
      isDraining = true;
      const reason = interruption("The server was stopped");
      const states = [...underway.values()];
      for (const { controller, screen } of states) if (!screen) controller.abort(reason);
      const allDone = Promise.all(states.map((state) => state.done));
      await within(graceMs, allDone, () => {
        for (const { controller } of states) controller.abort(reason);
      });
      await allDone;
    },
  };
}

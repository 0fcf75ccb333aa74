import type { RunHost } from "../../agent/host.ts";
import { unlessAborted } from "../../base/deadline.ts";
import { newId } from "../../base/ids.ts";
import { isRecord } from "../../base/json.ts";
import { createTurns } from "../../base/turns.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { RunEvent } from "../../contract/events.ts";
import type { Answer, RunWrite, Waiting } from "../../contract/runs.ts";
import type { Write } from "../../store/database.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Context } from "../context.ts";
import type { EventWriter } from "../events/event-writer.ts";
import { safeFileName } from "../files/file-names.ts";
import { describeFile, Folder } from "../files/folder.ts";
import type { Screen } from "../sessions/screen.ts";
import { describeMessage } from "../sessions/sessions.ts";
import type { TextMeter } from "../tenants/text-meter.ts";
import { metered } from "../tenants/text-meter.ts";
import type { RunBrowser } from "./run-browser.ts";
import type { RunWriter } from "./run-writer.ts";

/** How much of a conversation a run is told. */
const MOST_MESSAGES = 100;

export interface HostParts {
  writer: RunWriter;
  browser: RunBrowser;
  folder: Folder;
  screen: Screen;
  meter: TextMeter;
  /** Aborted by a stop, the deadline or the run's end; the host aborts it if the store fails. */
  controller: AbortController;
  deadline: number;
  /** Aborts at the deadline. The controller follows at once, or when the record has had time to be read back. */
  timeIsUp: AbortSignal;
}

/** What the agent is given of a started run. Once the run is aborted, nothing that it reports is kept. */
export function createRunHost(context: Context, parts: HostParts): RunHost & Disposable {
  const { store, bus } = context;
  const { writer, browser, folder, controller } = parts;
  const { row, events, conversation } = writer;
  const { redactor } = browser;
  const { signal } = controller;
  const oneQuestionAtATime = createTurns();

  async function storeNow(entries: EventWriter): Promise<void> {
    await entries.flush().catch((error: unknown) => controller.abort(error));
    signal.throwIfAborted();
  }

  function storeSoon(add: () => EventWriter): void {
    if (!signal.aborted) storeNow(add()).catch(() => {});
  }

  /** An action's fields may hold any JSON, such as the `result` of a `done`. */
  function redact<Data extends object>(data: Data): Data {
    const redacted = redactor.deep(data);
    if (!("action" in redacted) || !isRecord(redacted.action)) return redacted;
    const fields = Object.entries(redacted.action).map(([name, value]) => [name, redactor.freeForm(value)]);
    return { ...redacted, action: Object.fromEntries(fields) };
  }

  /** Set once something was sent that the run's record of writes does not show, such as by a person. */
  let isCommittedForGood = false;

  async function expectWrite(): Promise<void> {
    signal.throwIfAborted();
    await storeNow(row.committed ? events : events.write([writer.change({ committed: true })]));
  }

  function commit(): Promise<void> {
    isCommittedForGood = true;
    return expectWrite();
  }

  async function reportWrites(writes: RunWrite[], mayHaveSent: boolean): Promise<void> {
    if (mayHaveSent && !row.committed) await expectWrite();
    const fields = { writes: redactor.deep(writes), committed: mayHaveSent || isCommittedForGood };
    const isNews = fields.committed !== row.committed || !Bun.deepEquals(fields.writes, row.writes);
    if (isNews) storeSoon(() => events.write([writer.change(fields)]));
  }

  async function ask(question: Pick<Waiting, "kind" | "message" | "action" | "values">): Promise<Answer> {
    signal.throwIfAborted();
    const id = newId("ask");
    const waiting = {
      ...redact(question),
      kind: question.kind,
      id,
      expiresAt: new Date(parts.deadline).toISOString(),
    };
    const answered = Promise.withResolvers<Answer>();
    using _subscription = bus.control.subscribe(row.id, (order) => {
      if (order.type === "answer" && order.answer.id === id) answered.resolve(order.answer);
    });
    await storeNow(
      writer.emit({ event: "run.waiting", data: waiting }, [writer.change({ status: "waiting", waiting })]),
    );
    const answer = await unlessAborted(answered.promise, signal);
    // Whoever took the answer has stored this already.
    Object.assign(row, { status: "running", waiting: null });
    return answer;
  }

  const alsoForRun = (file: StoredFile): Write[] => (folder.ownerId === row.id ? [] : [store.files.link(row.id, file)]);
  const ownFolder = folder.ownerId === row.id ? folder : new Folder(context, row, redactor);
  const screenshots = new Set<string>();
  const folders = folder.ownerId === row.id ? [folder] : [folder, ownFolder];
  const filesBut = (name: string): FileInfo[] => row.files.filter((file) => file.name !== name);
  const driver = parts.screen.lend(browser.driver, { signal, commit, files: () => host.files });

  const host: RunHost & Disposable = {
    runId: row.id,
    tenantId: row.tenantId,
    sessionId: conversation,
    setup: browser.setup,
    jobId: row.jobId ?? undefined,
    ...browser.job,
    signal,
    timeIsUp: parts.timeIsUp,
    redactor,
    driver: metered(driver, parts.meter),
    openLane: async (state) => metered(await browser.openLane(state), parts.meter),
    files: {
      async save(name, content) {
        const file = describeFile(row.id, await folder.add(name, content, alsoForRun));
        storeSoon(() => events.write([writer.change({ files: [...row.files, file] })]));
        return file;
      },
      async put(name, content) {
        const stored = await folder.keep(name, content);
        for (const each of folders) await each.put(stored);
        const file = describeFile(row.id, stored);
        storeSoon(() => events.write([writer.change({ files: [...filesBut(name), file] })]));
        return file;
      },
      async remove(name) {
        for (const each of folders) await each.remove(name);
        storeSoon(() => events.write([writer.change({ files: filesBut(name) })]));
      },
      accepts: (name) => safeFileName(redactor.text(name)) === name,
      pathOf: (name) => folder.pathOf(name),
      names: async () => (await folder.names()).filter((name) => folder !== ownFolder || !screenshots.has(name)),
    },
    async saveScreenshot(name, content) {
      const file = await ownFolder.save(name, content);
      screenshots.add(file.name);
      return file;
    },
    async messages() {
      const rows = conversation ? await store.messages.latest(conversation, MOST_MESSAGES) : [];
      return rows.filter((message) => message.runId !== row.id).map(describeMessage);
    },
    emit(event, data) {
      const redacted = redact(data);
      if (event === "thought.delta") storeSoon(() => events.announce(event, redacted));
      else storeSoon(() => writer.emit({ event, data: redacted } as RunEvent));
    },
    update(fields) {
      const recipeNote = fields.recipeNote && redactor.text(fields.recipeNote);
      storeSoon(() => events.write([writer.change(recipeNote ? { ...fields, recipeNote } : fields)]));
    },
    recordCall(call) {
      writer.trace?.modelCall(call);
      const record = { ...call, runId: row.id, durationMs: Math.round(call.durationMs), createdAt: Date.now() };
      const totals = {
        modelCalls: row.modelCalls + 1,
        inputTokens: row.inputTokens + call.inputTokens,
        outputTokens: row.outputTokens + call.outputTokens,
      };
      storeSoon(() => events.write([writer.change(totals), ...store.usage.record(row.tenantId, record)]));
    },
    beforeModel() {
      try {
        browser.beforeModel?.();
      } catch (error) {
        controller.abort(error);
        throw error;
      }
    },
    commit,
    expectWrite,
    reportWrites,
    isCommitted: () => row.committed,
    hasUnseenWrites: () => isCommittedForGood,
    ask: (question) => oneQuestionAtATime(() => ask(question)),
    [Symbol.dispose]: () => driver[Symbol.dispose](),
  };
  return host;
}

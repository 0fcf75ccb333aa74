import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError, messageOf } from "../../base/errors.ts";
import type { DialogAnswer, FileInfo } from "../../contract/actions.ts";
import type { LiveWindow } from "../../contract/live.ts";
import type { Frame } from "../tabs/frame.ts";
import type { PersonInTabs } from "../tabs/person.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { DialogFacts, FileBox } from "../types.ts";
import { inFrame } from "../view/frames.ts";
import { chooseIn } from "./files.ts";

/** A question that nobody answers is dismissed after this long, since it holds up its page. */
const DIALOG_MS = 5 * 60_000;
const MAX_DOWNLOADS_SHOWN = 5;
/** A tab or a frame can go at any moment, which is no fault. */
const ignore = (): void => {};

interface Question {
  type: "confirm" | "prompt";
  session: CDPSession;
  facts: DialogFacts;
  /** What a prompt's field holds. The first text that is typed replaces the page's suggestion. */
  text: string;
  isTyped: boolean;
  closed: PromiseWithResolvers<void>;
}

/** A person who is using a set of tabs. What a browser would ask them or give them is theirs, and no action's. */
export class Person implements PersonInTabs {
  question: Question | undefined;
  chooser: (Protocol.Page.FileChooserOpenedEvent & { session: CDPSession }) | undefined;
  #notice: string | undefined;
  readonly #downloads: FileInfo[] = [];
  /** The documents that draw their lists, and the sessions whose file choosers come here. */
  readonly #prepared = new WeakSet<object>();
  readonly #undo: (() => void)[] = [];

  constructor(
    private readonly tabs: Tabs,
    private readonly files: FileBox,
  ) {
    // A person may send, open and save what the run was not to.
    const { hold: _, ...rules } = tabs.rules;
    tabs.rules = {};
    this.#undo.push(() => Object.assign(tabs.rules, rules));
    tabs.journal.failure = undefined;
  }

  get window(): Omit<LiveWindow, "url" | "tabs"> {
    const { question, chooser } = this;
    return {
      dialog: question && { type: question.type, message: question.facts.message, text: question.text },
      chooser: chooser && { multiple: chooser.mode === "selectMultiple" },
      notice: this.#notice ?? this.tabs.journal.failure?.message,
      downloads: this.#downloads.slice(-MAX_DOWNLOADS_SHOWN),
    };
  }

  /** Before a press through the live view: what the system would draw must come to where the person can see it. */
  async beforePress(tab: Tab): Promise<void> {
    this.#notice = this.tabs.journal.failure = this.chooser = undefined;
    const loaded = tab.main.phase === "fetching" ? [] : tab.frames.all.filter(({ phase }) => phase !== "fetching");
    await Promise.all(loaded.map((frame) => inFrame(frame, () => this.#prepare(frame)).catch(ignore)));
    this.tabs.changed();
  }

  /** Takes a dialog that has opened. False if it needs no answer. */
  takeDialog(session: CDPSession, facts: DialogFacts, text: string): boolean {
    const { type } = facts;
    if (type === "alert") this.#notice = facts.message;
    if (type === "confirm" || type === "prompt") {
      const question = { type, session, facts, text, isTyped: false, closed: Promise.withResolvers<void>() };
      const lapse = setTimeout(() => this.answer({ accept: false }), DIALOG_MS).unref();
      this.question = question;
      // In a window of their own they answer Chrome itself.
      session.once("Page.javascriptDialogClosed", ({ result, userInput }) => {
        clearTimeout(lapse);
        Object.assign(facts, { accepted: result, answered: true }, type === "prompt" && result && { text: userInput });
        this.#closed(question);
      });
    }
    this.tabs.changed();
    return this.question?.facts === facts;
  }

  async answer({ accept, text }: DialogAnswer): Promise<void> {
    const { question } = this;
    if (!question) return;
    const reply = { accept, promptText: text ?? question.text };
    await question.session.send("Page.handleJavaScriptDialog", reply).catch(ignore);
    this.#closed(question);
  }

  async choose(names: string[], files: FileBox): Promise<void> {
    const { chooser } = this;
    if (!chooser) throw new LegworkError("conflict", "No file chooser is open. Click the page's button first.");
    if (names.length > 1 && chooser.mode === "selectSingle")
      throw new LegworkError("invalid_request", "files: This chooser takes one file only.");
    const paths: string[] = [];
    for (const name of names) {
      const path = await files.pathOf(name);
      if (!path) throw new LegworkError("invalid_request", `files: There is no file "${name}". Upload it first.`);
      paths.push(path);
    }
    this.chooser = undefined;
    this.tabs.changed();
    const { session, backendNodeId } = chooser;
    const tab = await this.tabs.current();
    if (paths.length > 0 && backendNodeId) await chooseIn(tab, session, { backendNodeId }, paths);
  }

  /** Keeps a download of theirs, or says why it broke off. */
  async keep(name: string, content: Blob | Error): Promise<FileInfo | undefined> {
    try {
      if (content instanceof Error) throw content;
      const file = await this.files.save(name, content);
      this.tell(this.#notice, [file]);
      return file;
    } catch (error) {
      this.tell(messageOf(error), []);
      return undefined;
    }
  }

  tell(notice: string | undefined, downloads: FileInfo[]): void {
    this.#notice = notice;
    this.#downloads.push(...downloads);
    this.tabs.changed();
  }

  async leave(): Promise<void> {
    if (this.tabs.person === this) this.tabs.person = undefined;
    // Not awaited: a page that is on its way answers nothing until it has come.
    for (const undo of this.#undo.splice(0)) undo();
    await this.answer({ accept: false });
    this.tabs.changed();
  }

  #closed(question: Question): void {
    if (this.question === question) this.question = undefined;
    question.closed.resolve();
    this.tabs.changed();
  }

  async #prepare(frame: Frame): Promise<void> {
    const { session, world } = frame;
    if (!this.#prepared.has(session)) {
      this.#prepared.add(session);
      const take = (event: Protocol.Page.FileChooserOpenedEvent): void => {
        this.chooser = { ...event, session };
        this.tabs.changed();
      };
      session.on("Page.fileChooserOpened", take);
      this.#undo.push(() => {
        session.off("Page.fileChooserOpened", take);
        session.send("Page.setInterceptFileChooserDialog", { enabled: false }).catch(ignore);
      });
      await session.send("Page.setInterceptFileChooserDialog", { enabled: true });
    }
    if (world && this.#prepared.has(world)) return;
    await frame.call("drawLists", true);
    if (frame.world) this.#prepared.add(frame.world);
    this.#undo.push(() => void (frame.world === world && frame.call("drawLists", false).catch(ignore)));
  }
}

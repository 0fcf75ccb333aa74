import { LegworkError } from "../../base/errors.ts";
import type { Action, FileInfo } from "../../contract/actions.ts";
import type { Progress } from "../../page/act/approach.ts";
import type { Handle } from "../../page/protocol.ts";
import type { Frame } from "../tabs/frame.ts";
import { gateScripts } from "../tabs/gate.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { ActOptions, Intent, TargetFacts } from "../types.ts";

const TARGET_WAIT_MS = 5000;

export interface Located {
  tab: Tab;
  frame: Frame;
  handle: Handle;
  /** What it was found by. Where that is only a part of its text, a press goes to those words. */
  name?: string | undefined;
  /** The name is only a part of a sentence. */
  isProse?: boolean | undefined;
  /** Tells the document that it was found in from later ones. */
  world?: Frame["world"];
  /** What the page did with it in the call that found it. */
  progress?: Progress;
}

/** Wraps what `beforeSend` threw. That goes back to the caller, and is not a failure of the action. */
export class Vetoed extends Error {}

/** One action under way: its deadline, its signal, and what it has to report. */
export class Step {
  /** Sentences for the result's `text`. */
  readonly notes: string[] = [];
  readonly files: FileInfo[] = [];
  /** What a field was left showing. */
  shown: string | undefined;
  /** What `read_table` read, and whether the list goes on. */
  rows: Record<string, string | null>[] | undefined;
  hasMore = false;
  /** The option may have gone beside others, rather than in their place. */
  addsChoice = false;
  target: TargetFacts | undefined;
  stillLoading = false;
  #announced = false;
  #began = performance.now();

  constructor(
    readonly tabs: Tabs,
    readonly action: Pick<Action, "timeoutMs"> & { type: string },
    readonly options: ActOptions,
  ) {}

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  get needsAnnouncing(): boolean {
    return !this.#announced && this.options.beforeSend !== undefined;
  }

  /** The action's `timeoutMs`, or else what is usual for this kind of wait. */
  limit(usual = TARGET_WAIT_MS): number {
    return this.action.timeoutMs ?? usual;
  }

  timeLeft(usual = TARGET_WAIT_MS): number {
    return this.#began + this.limit(usual) - performance.now();
  }

  /** The active tab. Every part of an action passes here, so one that was stopped, or whose tab crashed, sends nothing more. */
  async tab(): Promise<Tab> {
    this.signal?.throwIfAborted();
    this.tabs.active?.ended.throwIfAborted();
    return this.tabs.current();
  }

  /** Asks the caller whether the action may go ahead, once. However long that takes does not count against the action. */
  async announce(intent: Intent): Promise<void> {
    if (!this.needsAnnouncing) return;
    this.#announced = true;
    this.target = intent.target;
    const asked = performance.now();
    const { tabs, options } = this;
    const hasSocket = tabs.active?.hasSocket ?? false;
    const veto = (cause: unknown): Promise<never> => Promise.reject(new Vetoed("", { cause }));
    tabs.rules.hold = await options.beforeSend?.({ ...intent, hasSocket }).catch(veto);
    if (tabs.rules.hold && tabs.active) await gateScripts(tabs.active);
    this.#began += performance.now() - asked;
    this.signal?.throwIfAborted();
  }

  /** Saves the downloads that have ended. */
  async collectDownloads(): Promise<void> {
    const { saved, failure } = await this.tabs.downloads.collect(this.options.files);
    this.files.push(...saved);
    if (failure) throw failure;
  }
}

export const quote = (text: string): string =>
  JSON.stringify(text.length > 120 ? `${text.slice(0, 120).replace(/\S*$/, "")}…` : text);

export const rejected = (message: string): LegworkError => new LegworkError("value_rejected", message);

import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Driver, FileBox } from "../../browser/types.ts";
import type { LiveFrame, LiveInput } from "../../contract/live.ts";

/** Control goes back by itself after this long without input, in case the person has walked away. */
const CONTROL_LAPSE_MS = 5 * 60_000;

/** The run that has the browser. What a person downloads meanwhile is that run's. */
interface Borrower {
  signal: AbortSignal;
  files(): FileBox;
  commit(): Promise<void>;
}

function maySend(event: LiveInput): boolean {
  if (event.type === "mouse") return event.op === "down";
  // A space presses the button that has the focus.
  return event.type === "text" ? event.text === " " : ["key", "dialog", "files", "goto"].includes(event.type);
}

/** What people see of a browser, and their turn at it. It outlasts any one browser of a session. */
export class Screen {
  readonly #watchers = new Set<(frame: LiveFrame) => void>();
  readonly #closing = new AbortController();
  #driver?: Driver;
  #stopCasting?: () => void;
  #lastFrame?: LiveFrame;
  #control?: { handedBack: PromiseWithResolvers<void>; lapse: Timer };
  #run?: Borrower;

  /** `files` are those of the session, if there is one. */
  constructor(private readonly files?: FileBox) {}

  /** Aborts when there will be nothing more to see. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  show(driver: Driver | undefined): void {
    this.#driver = driver;
    this.#recast();
  }

  /** Frames are made only while someone watches. */
  watch(onFrame: (frame: LiveFrame) => void): Disposable {
    this.#watchers.add(onFrame);
    if (this.#watchers.size === 1) this.#recast();
    else if (this.#lastFrame) onFrame(this.#lastFrame);
    return {
      [Symbol.dispose]: () => {
        if (this.#watchers.delete(onFrame) && this.#watchers.size === 0) this.#recast();
      },
    };
  }

  setControl(taken: boolean): void {
    if (taken) {
      this.#control ??= {
        handedBack: Promise.withResolvers(),
        lapse: setTimeout(() => this.setControl(false), CONTROL_LAPSE_MS),
      };
      return;
    }
    if (this.#control) void this.#driver?.handBack();
    clearTimeout(this.#control?.lapse);
    this.#control?.handedBack.resolve();
    this.#control = undefined;
  }

  /** `pathOfUpload` finds a chosen file that is not among the browser's own. */
  async input(events: LiveInput[], pathOfUpload?: FileBox["pathOf"]): Promise<void> {
    if (this.#run && !this.#control && events.length > 0) {
      throw new LegworkError("session_busy", 'A run is using the browser. Take control first, with {"taken": true}.');
    }
    this.#control?.lapse.refresh();
    // A person may submit anything, and a retry of the run must know.
    if (events.some(maySend)) await this.#run?.commit();
    const own = this.#run?.files() ?? this.files;
    if (!own) return;
    const files: FileBox = {
      save: (name, content) => own.save(name, content),
      pathOf: async (name) => (await own.pathOf(name)) ?? pathOfUpload?.(name),
    };
    for (const event of events) await this.#driver?.input(event, files);
  }

  /** The driver as a run gets it: it holds still while a person has control. */
  lend(driver: Driver, run: Borrower): Driver & Disposable {
    if (!this.#control) void driver.handBack();
    this.#run = run;
    const inTurn = async <T>(call: () => Promise<T>): Promise<T> => {
      while (this.#control) await unlessAborted(this.#control.handedBack.promise, run.signal);
      return call();
    };
    return {
      get url() {
        return driver.url;
      },
      act: (action, options) => inTurn(() => driver.act(action, options)),
      snapshot: (options) => inTurn(() => driver.snapshot(options)),
      inspect: (withLists) => inTurn(() => driver.inspect(withLists)),
      remembers: (url) => inTurn(() => driver.remembers(url)),
      recordLines: (sought) => inTurn(() => driver.recordLines(sought)),
      activity: () => inTurn(() => driver.activity()),
      settle: () => inTurn(() => driver.settle()),
      tabStorage: () => inTurn(() => driver.tabStorage()),
      readChat: (known) => inTurn(() => driver.readChat(known)),
      screenshot: (format) => driver.screenshot(format),
      watch: (onFrame) => driver.watch(onFrame),
      input: (event, files) => driver.input(event, files),
      handBack: () => driver.handBack(),
      window: () => driver.window(),
      record: (files) => driver.record(files),
      [Symbol.dispose]: () => {
        this.#run = undefined;
      },
    };
  }

  close(): void {
    void this.#driver?.handBack();
    this.show(undefined);
    this.setControl(false);
    this.#closing.abort(new LegworkError("not_found", "The session has ended. Make a new one."));
  }

  #recast(): void {
    this.#stopCasting?.();
    this.#lastFrame = undefined;
    this.#stopCasting = undefined;
    if (this.#watchers.size === 0) return;
    this.#stopCasting = this.#driver?.watch((frame) => {
      this.#lastFrame = frame;
      for (const watcher of this.#watchers) watcher(frame);
    });
  }
}

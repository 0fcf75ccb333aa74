import { withoutMaskedLogin } from "../base/address-passwords.ts";
import { LegworkError } from "../base/errors.ts";
import type { Redactor } from "../base/redactor.ts";
import { dismissWall } from "./actions/consent.ts";
import { perform, reopen } from "./actions/perform.ts";
import { settle } from "./actions/settle.ts";
import { Step } from "./actions/step.ts";
import { LiveView } from "./input/live.ts";
import { PersonInput, unanswered } from "./input/person-input.ts";
import { Recorder } from "./record/recorder.ts";
import { GoneError } from "./tabs/frame.ts";
import { Journal } from "./tabs/journal.ts";
import type { Tab } from "./tabs/tab.ts";
import type { Tabs } from "./tabs/tabs.ts";
import type { Driver, FileBox } from "./types.ts";
import { changesBetween } from "./view/changes.ts";
import { readChat } from "./view/chat.ts";
import { activityOf, DEFAULT_TOKENS, inspect, recordLines, takePicture, takeSnapshot } from "./view/observe.ts";

const LOOKS = 5;
const COMMIT_MS = 5000;

/** Looking at a page saves nothing. */
const noFiles: FileBox = {
  save: () => Promise.reject(new LegworkError("blocked_download", "A download began outside any action.")),
  pathOf: async () => undefined,
};

/** What went wrong meanwhile shows in the page and in the exchanges. */
async function settleAgain(step: Step): Promise<void> {
  await settle(step).catch((error: unknown) => {
    if (!(error instanceof LegworkError) || error.code === "browser_crashed") throw error;
  });
}

export function createDriver(tabs: Tabs, redactor: Redactor): Driver {
  tabs.pageContext.secrets = () => redactor.source;
  tabs.redact = (text) => redactor.text(text);
  const live = new LiveView(tabs);
  let turn: Promise<unknown> = Promise.resolve();
  let loading = false;
  let last: { tab: Tab; documents: number; text: string } | undefined;

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = turn.then(work);
    turn = result.catch(() => undefined);
    return result;
  }

  /** Looks again if the document is replaced in the middle of looking. */
  function look<T>(at: (tab: Tab, step: Step) => Promise<T>): Promise<T> {
    if (tabs.person?.question) return Promise.reject(unanswered(tabs.person.question.facts.message));
    return inTurn(async () => {
      const step = new Step(tabs, { type: "look" }, { files: noFiles, glimpses: true });
      for (let looks = 1; ; looks++) {
        try {
          await reopen(step);
          await tabs.until(() => tabs.active?.main.phase !== "fetching", COMMIT_MS);
          return await at(await tabs.current(), step);
        } catch (error) {
          if (!(error instanceof GoneError)) throw error;
          if (looks === LOOKS)
            throw new LegworkError("timeout", "The page keeps replacing itself, so it cannot be read.");
        }
      }
    });
  }

  const act: Driver["act"] = async (action, options) => {
    const { beforeSend } = options;
    const redacted = {
      ...options,
      ...(beforeSend && { beforeSend: (intent) => beforeSend(redactor.deep(intent)) }),
    } satisfies typeof options;
    if (options.logins) await tabs.setLogins(options.logins);
    const unmasked = "url" in action && action.url ? { ...action, url: withoutMaskedLogin(action.url) } : action;
    const { exchanges, glimpses, dialogs, files, ...outcome } = await perform(tabs, unmasked, redacted);
    loading = outcome.stillLoading;
    // The live lists are redacted as they are written.
    return { ...redactor.deep(outcome), exchanges, glimpses, dialogs, files };
  };

  const handBack = async (): Promise<void> => tabs.person?.leave();

  const actInTurn: Driver["act"] = async (action, options) => {
    if (tabs.person) await handBack();
    // A wait changes nothing, so others may look meanwhile.
    return action.type === "wait" ? turn.then(() => act(action, options)) : inTurn(() => act(action, options));
  };

  const driver: Driver = {
    get url() {
      return redactor.text(tabs.toReopen ?? tabs.active?.main.url ?? "about:blank");
    },
    act: (action, options) =>
      tabs.recorder instanceof Recorder ? tabs.recorder.take(action, options, actInTurn) : actInTurn(action, options),
    record: (files) => Recorder.start(tabs, files, redactor),
    snapshot: ({ view = "page", tokens = DEFAULT_TOKENS, leavesConsent = false } = {}) =>
      look(async (tab, step) => {
        if (tab.main.phase === "fetching")
          return {
            url: redactor.text(tab.main.url),
            title: "",
            text: "(still loading: the next page has not answered yet)",
          };
        const take = (): ReturnType<typeof takeSnapshot> =>
          takeSnapshot(tabs, tab, view === "full" ? null : tokens, loading && tabs.journal.isBusy);
        const first = await take();
        const mayAnswer = first.walledOff && !leavesConsent;
        if (mayAnswer) tabs.journal = new Journal();
        const { walledOff: _, ...seen } = mayAnswer && (await dismissWall(step, tab)) ? await take() : first;
        const snapshot = redactor.deep(seen);
        const before = last?.tab === tab && last.documents === tab.documents ? last.text : undefined;
        if (view !== "full") last = { tab, documents: tab.documents, text: snapshot.text };
        return view === "changes" && before !== undefined
          ? { ...snapshot, text: changesBetween(before, snapshot.text) }
          : snapshot;
      }),
    screenshot: (format = "jpeg") => look((tab) => takePicture(tabs, tab, format)),
    inspect: (withLists) => look(async (tab) => redactor.deep(await inspect(tabs, tab, withLists))),
    remembers: (url) =>
      look(async (tab) => {
        // Its cookies cannot be read, and it is in use because it has them.
        if (tabs.chrome.process.source === "relayed") return true;
        const { cookies } = await tab.send("Network.getCookies", { urls: [url] });
        const origin = URL.parse(url)?.origin ?? "";
        return cookies.length > 0 || origin in tabs.knownStorage || tabs.origins.has(origin);
      }),
    recordLines: (sought) => look(async (tab) => redactor.deep(await recordLines(tab, sought))),
    activity: () => look(activityOf),
    settle: () => look((_, step) => settleAgain(step)),
    tabStorage: () =>
      look(async ({ main }) => {
        if (!main.origin.startsWith("http")) return undefined;
        return { origin: main.origin, entries: await main.call("storage", "sessionStorage") };
      }),
    readChat: (known) => look(async (tab) => redactor.deep(await readChat(tab, known))),
    watch: (onFrame) =>
      live.watch(({ jpeg, width, height, ...window }) => onFrame({ jpeg, width, height, ...redactor.deep(window) })),
    window: () => redactor.deep(live.window),
    input: (event, files) => personInput.input(event, files),
    handBack,
  };
  const personInput = new PersonInput(tabs, driver.act);
  return driver;
}

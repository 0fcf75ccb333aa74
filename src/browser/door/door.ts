import type { CDPSession } from "puppeteer";
import type { Chrome } from "../chrome/chrome.ts";
import type { Door, FileBox } from "../types.ts";
import { ScriptConnection, type SharedTabs } from "./connection.ts";

/** A page may have closed, or its dialog been answered, at any moment. */
const ignore = (): void => {};

/** Shares a Chrome's tabs between Legwork and the scripts that connect to it. */
export function createDoor(chrome: Chrome): Door {
  const tabs = chrome.main;
  const scripts = new Map<ScriptConnection, FileBox>();
  /** The pages whose dialog a script has yet to answer. */
  const asking = new Set<CDPSession>();
  let turns = 0;
  let turnOver: PromiseWithResolvers<void> | undefined;

  function dismissDialogs(): void {
    for (const session of asking) session.send("Page.handleJavaScriptDialog", { accept: false }).catch(ignore);
  }

  const shared: SharedTabs = {
    chrome,
    turnOfLegwork: () => turnOver?.promise,
    scriptActs(targetId) {
      if (turns > 0) return;
      // A script may send, open and save what the last run was not to.
      tabs.rules = {};
      tabs.toReopen = undefined;
      const tab = tabs.list.find(({ id }) => id === targetId);
      if (!tab || tab === tabs.active) return;
      tabs.active = tab;
      tabs.changed();
    },
  };

  tabs.script = {
    get hasTurn() {
      return turns === 0 && scripts.size > 0;
    },
    takeDialog(session) {
      asking.add(session);
      session.once("Page.javascriptDialogClosed", () => asking.delete(session));
    },
  };
  const { root } = chrome.process;
  root.on("Browser.downloadWillBegin", (event) => {
    if (turns === 0) for (const script of scripts.keys()) script.tell("Browser.downloadWillBegin", event);
  });
  root.on("Browser.downloadProgress", async ({ filePath: _, ...event }) => {
    const [files] = scripts.values();
    if (turns > 0 || !files) return;
    // Saved first, so that a script that hears of the end finds the file.
    const isSaved = event.state === "inProgress" || (await tabs.downloads.collect(files).catch(ignore))?.saved.length;
    const told = isSaved ? event : { ...event, state: "canceled" };
    for (const script of scripts.keys()) script.tell("Browser.downloadProgress", told);
  });

  return {
    admit(wire, files) {
      const script = new ScriptConnection(shared, wire, files);
      scripts.set(script, files);
      return {
        message: (text) => script.take(text),
        closed() {
          scripts.delete(script);
          if (scripts.size === 0) dismissDialogs();
          script.close().catch(ignore);
        },
      };
    },
    takeTurn() {
      if (turns++ === 0) {
        turnOver = Promise.withResolvers();
        dismissDialogs();
      }
      return {
        [Symbol.dispose]() {
          if (--turns > 0) return;
          turnOver?.resolve();
          turnOver = undefined;
        },
      };
    },
  };
}

import { aim, awaitRedraw } from "./act/aim.ts";
import { approach } from "./act/approach.ts";
import { calendarOf } from "./act/calendar.ts";
import { timesShown } from "./act/chosen.ts";
import { consentStep, floats, isWalledOff } from "./act/consent.ts";
import { drawLists } from "./act/drawn-lists.ts";
import * as editors from "./act/editors.ts";
import * as fieldFor from "./act/field-for.ts";
import {
  assignValue,
  commitField,
  controlAt,
  controlWithin,
  enterField,
  fieldFacts,
  holdsFocus,
  insertText,
  leaveField,
  textsSetAside,
  typedValue,
} from "./act/fields.ts";
import * as files from "./act/files.ts";
import * as focus from "./act/focus.ts";
import { aimThroughFrame, frameElement } from "./act/frame-aim.ts";
import { gripOf } from "./act/grip.ts";
import * as nativeSelect from "./act/native-select.ts";
import * as options from "./act/options.ts";
import { confirmButton, watchForPopup } from "./act/popups.ts";
import { releaseGuard } from "./act/press-guard.ts";
import { reveal, revealText, scroll } from "./act/scroll.ts";
import { begin, nextFrame, settle } from "./act/settle.ts";
import { readChat } from "./chat/chat.ts";
import { changedSince } from "./dom/changes.ts";
import { elementOf, handles } from "./dom/handles.ts";
import { activity } from "./dom/hook-link.ts";
import { isDisabled, roleOf } from "./dom/roles.ts";
import { maskSecrets } from "./dom/secrets.ts";
import { queryAll } from "./dom/tree.ts";
import { isVisible } from "./dom/visibility.ts";
import { describe } from "./find/describe.ts";
import { closestControls, mentionAll } from "./find/mentions.ts";
import { framesNear } from "./find/rows.ts";
import { hasHiddenText } from "./find/text-search.ts";
import { successorOf } from "./find/twins.ts";
import { listPage, lists, scrollList } from "./lists/read-list.ts";
import { takeFrameNames } from "./names/frame-names.ts";
import type { Handle, Purpose, Settled } from "./protocol.ts";
import { endGesture, pasteCode, record } from "./record/record.ts";
import { inspect } from "./view/inspect.ts";
import { read } from "./view/markdown.ts";
import { recordLines } from "./view/records.ts";
import { snapshot } from "./view/snapshot.ts";

/** All that the caller can ask of a document. Arguments and results are JSON. */
export const api = {
  ...{ read, readChat, inspect, recordLines, activity, maskSecrets },
  ...{ lists, listPage, scrollList },
  ...{ drawLists, record, endGesture, pasteCode },
  ...{ approach, hasHiddenText, describe, mentionAll, closestControls, framesNear, takeFrameNames },
  ...{ aim, aimThroughFrame, awaitRedraw, releaseGuard, begin, nextFrame, gripOf },
  ...{ fieldFacts, enterField, insertText, assignValue, commitField, leaveField },
  ...{ textsSetAside, successorOf, holdsFocus, controlAt, controlWithin, changedSince },
  ...{ ...focus, ...options, ...files, ...editors, ...fieldFor, ...nativeSelect },
  ...{ watchForPopup, confirmButton, calendarOf, timesShown },
  ...{ scroll, reveal, revealText, consentStep, isWalledOff },
  settle: async (capMs: number, glimpses = false): Promise<Settled> => ({
    ...(await settle(capMs, glimpses)),
    typed: typedValue(),
  }),
  snapshot: (tokens: number | null) => ({ ...snapshot(tokens), walledOff: isWalledOff() }),
  /** On a blank page: loads the fonts and the form styles, so that a session's first page need not. */
  warmUp(): void {
    document.body.innerHTML = "<h1>A</h1><p>a <b>a</b> <input> <button>a</button><select></select>";
    read("plain", null);
    document.body.getBoundingClientRect();
    document.body.replaceChildren();
  },
  viewport: () => ({ width: innerWidth, height: innerHeight }),
  isConnected: (handle: Handle): boolean => handles.get(handle) !== undefined,
  /** The control that takes an action in an element's place, if there is one. */
  controlFor(handle: Handle, purpose: Purpose): Handle | null {
    if (purpose === "check") return fieldFor.boxFor(handle);
    if (purpose === "select") return roleOf(elementOf(handle)) ? options.dropdownFor(handle) : null;
    return fieldFacts(handle).kind === "other" ? null : handle;
  },
  isSwitchedOff: (): boolean =>
    window === top &&
    getComputedStyle(document.body).pointerEvents === "none" &&
    document.elementFromPoint(1, 1) === document.documentElement,
  isDisabled: (handle: Handle): boolean => isDisabled(elementOf(handle)),
  /** Loads the frames that wait to be scrolled to. */
  wakeFrames(): void {
    for (const frame of queryAll("iframe[loading=lazy]").filter(isVisible)) frame.setAttribute("loading", "eager");
  },
  frameState(frameId: string): "hidden" | "shown" | "floating" {
    const frame = frameElement(frameId);
    if (!frame || !isVisible(frame) || frame.offsetWidth < 4 || frame.offsetHeight < 4) return "hidden";
    return floats(frame) ? "floating" : "shown";
  },
  storage: (kind: "localStorage" | "sessionStorage"): [string, string][] => Object.entries(window[kind]),
  restoreStorage(kind: "localStorage" | "sessionStorage", entries: [string, string][]): void {
    for (const [key, value] of entries) window[kind].setItem(key, value);
  },
  resetTab(local: [string, string][], session: [string, string][]): void {
    window.name = "";
    sessionStorage.clear();
    api.restoreStorage("localStorage", local);
    api.restoreStorage("sessionStorage", session);
  },
};

export type PageApi = typeof api;

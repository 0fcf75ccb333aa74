import { LegworkError } from "../../base/errors.ts";
import type { LiveInput } from "../../contract/live.ts";
import { findFocus } from "../actions/keys.ts";
import { unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { Driver, FileBox } from "../types.ts";
import { graphemes, insertText, pressKeys, typeCharacter } from "./keyboard.ts";
import { MODIFIER_BITS, parseChord } from "./keys.ts";
import { type Button, moveMouse, setButton } from "./mouse.ts";
import { Person } from "./person.ts";

type PageInput = Extract<LiveInput, { type: "mouse" | "wheel" | "key" | "text" }>;

/** A click's question may open a moment after the click has returned. */
const OPENING_MS = 2000;
const LONGEST_INPUT_MS = 60_000;

export const unanswered = (message: string): LegworkError =>
  new LegworkError("conflict", `The page is asking ${JSON.stringify(message)}. Answer with a "dialog" input first.`);

export function personAt(tabs: Tabs, files: FileBox): Person {
  const person = tabs.person instanceof Person ? tabs.person : new Person(tabs, files);
  tabs.person = person;
  return person;
}

/** While a page waits for an answer, keys go to its question, and the pointer nowhere. */
async function typeAnswer(person: Person, event: PageInput): Promise<void> {
  const { question } = person;
  if (!question || (event.type !== "key" && event.type !== "text")) return;
  const key = event.type === "key" ? parseChord(event.key).at(-1) : undefined;
  if (key?.key === "Enter" || key?.key === "Escape") return person.answer({ accept: key.key === "Enter" });
  const earlier = question.isTyped ? question.text : "";
  const isShortcut = event.type === "key" && /.\+./.test(event.key);
  const keyText = isShortcut ? "" : (key?.text ?? "");
  const typed = event.type === "text" ? event.text : keyText;
  question.text = key?.key === "Backspace" ? graphemes(earlier).slice(0, -1).join("") : earlier + typed;
  question.isTyped = true;
}

/** Passes a person's input on, to the page or to the browser round it. */
export class PersonInput {
  #held: Button | undefined;

  constructor(
    private readonly tabs: Tabs,
    private readonly act: Driver["act"],
  ) {}

  async input(event: LiveInput, files: FileBox): Promise<void> {
    const { tabs } = this;
    const tab = await tabs.current();
    const person = personAt(tabs, files);
    switch (event.type) {
      case "dialog":
        if (await tabs.until(() => person.question !== undefined, OPENING_MS)) return person.answer(event);
        throw new LegworkError("conflict", "The page is asking nothing.");
      case "files":
        await tabs.until(() => person.chooser !== undefined, OPENING_MS);
        await tabs.recorder?.hearingChooser;
        return this.#unlessAsked(person, person.choose(event.files, files));
      case "mouse":
      case "wheel":
      case "key":
      case "text":
        if (person.question) return typeAnswer(person, event).finally(() => tabs.changed());
        return this.#unlessAsked(person, this.#send(tab, person, event));
      default: {
        const { result, files: saved } = await this.act(event, { files });
        personAt(tabs, files).tell(result.ok ? undefined : result.error.message, saved);
      }
    }
  }

  /** Chrome answers an input only once the dialog that it raised has closed. */
  async #unlessAsked(person: Person, work: Promise<unknown>): Promise<void> {
    const done = new AbortController();
    const asked = this.tabs.until(() => person.question !== undefined, LONGEST_INPUT_MS, done.signal);
    await Promise.race([unlessGone(work), asked]).finally(() => done.abort());
  }

  async #send(tab: Tab, person: Person, event: PageInput): Promise<unknown> {
    if (event.type === "wheel") return tab.send("Input.dispatchMouseEvent", { ...event, type: "mouseWheel" });
    if (event.type === "text") {
      // Date fields, lists and many widgets hear only keys.
      const isOneKey = /^[^\n\t]$/.test(event.text);
      if (isOneKey) return typeCharacter(tab, event.text);
      const isPasted = event.text.includes("\n") && (await (await findFocus(tab)).frame.call("pasteCode", event.text));
      return isPasted || insertText(tab, event.text);
    }
    if (event.type === "key") {
      const keys = parseChord(event.key);
      await person.beforePress(tab);
      return pressKeys(tab, keys);
    }
    if (event.op === "move") return moveMouse(tab, event, this.#held);
    this.#held = event.op === "down" ? (event.button ?? "left") : undefined;
    if (event.op === "down") await person.beforePress(tab);
    const modifiers = (event.modifiers ?? []).reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
    return setButton(tab, event, event.op === "down", event.button, event.count, modifiers);
  }
}

import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { FieldFacts } from "../../page/act/fields.ts";
import type { Focus } from "../../page/act/focus.ts";
import { graphemes, pressKeys, typeCharacter } from "../input/keyboard.ts";
import { parseChord } from "../input/keys.ts";
import { type Frame, unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { readyFrames } from "../view/frames.ts";
import { insertWhole } from "./code-editors.ts";
import { guardSecret, hasSecret } from "./secrets.ts";
import { beginInFrames, settle } from "./settle.ts";
import { rejected, type Step } from "./step.ts";

export async function findFocus(tab: Tab, frame = tab.main): Promise<Focus & { frame: Frame }> {
  const focus = await frame.call("focus");
  const inner = tab.frames.get(focus.frameId);
  return inner ? findFocus(tab, inner) : { ...focus, frame };
}

/** `submits` is told whether a click on the focused element may submit, since Space is such a click. */
async function announce(
  step: Step,
  { frame, handle }: Focus & { frame: Frame },
  submits: (clickMaySubmit: boolean) => boolean,
): Promise<void> {
  if (!step.needsAnnouncing) return;
  const described = handle === null ? undefined : await unlessGone(frame.call("describe", handle, "click"));
  const { maySubmit = false, ...facts } = described ?? {};
  await step.announce({ maySubmit: submits(maySubmit), ...("role" in facts && { target: facts }) });
}

export async function pressChord(step: Step, { key }: ActionOf<"press">): Promise<void> {
  const keys = parseChord(key);
  const last = keys.at(-1)?.key ?? "";
  const tab = await step.tab();
  await readyFrames(tab);
  const focus = await findFocus(tab);
  guardSecret(step, focus.frame);
  const isSaveShortcut = keys.length > 1 && last === "s";
  const submitsByEnter = last === "Enter" && focus.enterMaySubmit;
  await announce(step, focus, (clickMaySubmit) => isSaveShortcut || submitsByEnter || (last === " " && clickMaySubmit));
  beginInFrames(tab);
  await unlessGone(pressKeys(tab, keys));
  await settle(step, focus.frame);
}

/** Whether an editor may answer a text's keys with indentation and closing marks of its own. */
function mayBeRewritten({ kind, multiline, keys }: FieldFacts, text: string): boolean {
  if (!multiline || keys === "none" || !["text", "editor", "code"].includes(kind)) return false;
  return (kind === "editor" ? /[\n([{]/ : /[\n([{"'`<]/).test(text);
}

export async function typeText(step: Step, { text }: ActionOf<"type">): Promise<void> {
  const tab = await step.tab();
  await readyFrames(tab);
  const focus = await findFocus(tab);
  const { frame } = focus;
  guardSecret(step, frame);
  if (!focus.takesText)
    throw new LegworkError(
      "target_not_found",
      "Nothing that takes keys has the focus; click a field first, or use `fill`.",
    );
  await announce(step, focus, (clickMaySubmit) => /[\n\r]/.test(text) || (clickMaySubmit && text.includes(" ")));
  const before = focus.handle === null ? undefined : await frame.call("fieldFacts", focus.handle);
  beginInFrames(tab);
  await frame.call("watchTyping");
  // A last line break is still Enter.
  const [, body = "", ending = ""] = /^(.*?)(\n*)$/s.exec(text.replace(/\r\n?/g, "\n")) ?? [];
  const field = focus.handle === null ? undefined : { tab, frame, handle: focus.handle };
  const goesWhole = field && before && mayBeRewritten(before, body);
  if (goesWhole) await insertWhole(step, field, body, before.kind !== "text");
  for (const character of graphemes(goesWhole ? ending : text)) {
    step.signal?.throwIfAborted();
    if (hasSecret(step)) guardSecret(step, (await findFocus(tab)).frame);
    await unlessGone(typeCharacter(tab, character));
    // Boxes that pass the focus on may do so a task later.
    if (before?.maxLength === 1) await unlessGone(frame.call("settle", 100));
  }
  const values = await unlessGone(frame.call("typedValues", hasSecret(step)));
  await settle(step, frame);
  const plain = (value: string): string => value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const consumed = /[\n\r\t]/.test(text) || (values?.join("") === "" && before?.keys !== "none");
  if (values && !consumed && !plain(values.join("")).includes(plain(text)))
    throw rejected(
      "The field did not take all that was typed; it may have a length limit or accept only some characters.",
    );
}

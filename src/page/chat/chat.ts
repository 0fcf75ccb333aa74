import { activity } from "../dom/hook-link.ts";
import { isDisabled } from "../dom/roles.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { BUTTONS, findInput, sendButtonOf, wordsOf } from "./composer.ts";
import { readTranscript } from "./transcript.ts";
import type { ChatView } from "./types.ts";

const STOPPING = /(?<![a-z])(stop|abort|cancel)(?![a-z])|停止/i;
const STATES = ["streaming", "typing", "thinking", "generating", "loading"];
const INDICATORS = [
  "[aria-busy=true],[role=progressbar],[data-streaming=true],[data-is-streaming=true]",
  ...STATES.map((state) => `[class*=${state} i],[id*=${state} i],[data-state=${state}],[data-status=${state}]`),
].join(",");
const BUSY_STATUS = /typing|thinking|generating|writing|responding|正在|思考中/i;

function signsOf(input: Element | undefined): ChatView["signs"] {
  const shown = (selector: string): Element[] => queryAll(selector).filter(isVisible);
  const takesRoom = (element: Element): boolean => element.getBoundingClientRect().height > 0;
  const send = input && sendButtonOf(input);
  const indicators = shown(INDICATORS).filter(takesRoom);
  const signs = (found: Record<string, unknown>): string[] => Object.keys(found).filter((name) => found[name]);
  return {
    plain: [
      ...indicators.map((element) => `${element.localName}#${element.id}.${element.getAttribute("class")}`),
      ...signs({
        stop: shown(BUTTONS).some((button) => !isDisabled(button) && STOPPING.test(wordsOf(button))),
        status: shown("[role=status]").some((status) => BUSY_STATUS.test(status.textContent ?? "")),
        locked: input && isDisabled(input),
      }),
    ],
    faint: signs({ "cannot send": send && isDisabled(send), working: activity().pending > 0 }),
  };
}

/** This document as a chat. `known` is the identity of the input that was chosen before. */
export function readChat(known: string | null): ChatView {
  const input = findInput(known);
  return { input: input?.facts, ...readTranscript(input?.field), signs: signsOf(input?.field) };
}

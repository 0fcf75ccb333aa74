import { sleep, unlessAborted } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { ChatInput, ChatView } from "../../browser/view/chat.ts";
import type { Action } from "../../contract/actions.ts";
import type { RunContext } from "../context.ts";
import { type ChatReply, replyTo, type SentMessage, showsOwn } from "./reply.ts";
import { createReplyWatch } from "./watch.ts";

const POLL_MS = 150;
const INPUT_MS = 15_000;
/** How long the page must stay still before its earlier messages count as loaded. */
const STILL_MS = 700;
const TAKEN_MS = 3000;
const TYPING_TRIES = 3;
const MAX_MESSAGE_LENGTH = 24_000;
const MARKS_LENGTH = 50;

const NO_INPUT =
  "No chat input was found. Sign in to the chat first, or type [[INPUT_AREA]] into the field that should be used.";

const clickOn = (ref: string | undefined): Action[] => (ref ? [{ type: "click", target: { ref } }] : []);

const WAYS_TO_SEND: ((input: ChatInput) => Action[])[] = [
  ({ sendRef }) => clickOn(sendRef),
  ({ ref }) => [...clickOn(ref), { type: "press", key: "Enter" }],
  ({ ref }) => [...clickOn(ref), { type: "press", key: "Control+Enter" }],
  ({ spareRef }) => clickOn(spareRef),
];

type Ready = ChatView & { input: ChatInput };

/** The chat page in a run's own tab. */
export class Chat {
  #inputIdentity: string | null = null;
  #origin: ChatView = { lines: [], inputAt: 0, signs: { plain: [], faint: [] } };
  #sent: SentMessage | undefined;
  /** The most characters that one message can carry. */
  room = MAX_MESSAGE_LENGTH;

  constructor(private readonly run: RunContext) {}

  /** Finds the input, and takes note of all that the page says already. */
  async open(): Promise<void> {
    let view = await this.#ready();
    for (let tries = 0, last: unknown; tries < 5 && !Bun.deepEquals(view.lines, last); tries++) {
      last = view.lines;
      await sleep(STILL_MS, this.run.host.signal);
      view = await this.#ready();
    }
    this.#origin = view;
    this.#inputIdentity = view.input.identity;
    this.room = Math.min(MAX_MESSAGE_LENGTH, view.input.maxLength ?? MAX_MESSAGE_LENGTH) - MARKS_LENGTH;
  }

  async send(message: string): Promise<void> {
    const { host, budget } = this.run;
    budget.takeModelCall();
    const before = await this.#ready();
    const tag = crypto.randomUUID().slice(0, 8);
    const [opening, closing] = [`(Legwork ${tag})`, `(end of ${tag})`];
    const lines = `${opening}\n${host.redactor.text(message).replace(/\r\n?/g, "\n")}\n\n${closing}`;
    const text = lines.replace(before.input.multiline ? /[^\P{Cc}\n\t]/gu : /\p{Cc}/gu, " ").toWellFormed();
    const sent = { text, opening, closing, before };
    this.#sent = sent;

    await this.#type(text);
    await host.commit();
    await this.#submit(sent);
  }

  /** Waits until the reply to the last message has been written to its end. */
  async reply(): Promise<ChatReply> {
    const isFinished = createReplyWatch(this.#origin.signs);
    for (;;) {
      const view = await this.#look();
      const reply = this.#replyIn(view);
      if (isFinished(reply, view.signs, performance.now())) {
        // A "writing" sign that is still there after a whole reply is ignored from now on.
        for (const kind of ["plain", "faint"] as const) this.#origin.signs[kind].push(...view.signs[kind]);
        return reply;
      }
      await sleep(POLL_MS, this.run.host.signal);
    }
  }

  /** Whether the reply has more blocks by now. */
  async hasGrown(reply: ChatReply): Promise<boolean> {
    return this.#replyIn(await this.#look()).blocks.length > reply.blocks.length;
  }

  #replyIn(view: ChatView): ChatReply {
    return this.#sent ? replyTo(this.#sent, view, this.#origin) : { text: "", blocks: [] };
  }

  /** Tries again, since a page may draw its input anew at any moment. */
  async #type(value: string): Promise<void> {
    let failure: string | undefined;
    for (let tries = 0; tries < TYPING_TRIES; tries++) {
      failure = await this.#act({ type: "fill", target: { ref: (await this.#ready()).input.ref }, value });
      if (!failure) return;
    }
    throw new LegworkError("model_failed", `The message could not be typed into the chat: ${failure}`);
  }

  /** Tries each way to send in turn, and stops at any sign that the message has left. */
  async #submit(sent: SentMessage): Promise<void> {
    const isTaken = (view: ChatView): boolean =>
      !(view.input?.usable && view.input.value.includes(sent.closing)) ||
      showsOwn(view, sent) ||
      view.signs.plain.some((sign) => !sent.before.signs.plain.includes(sign)) ||
      this.#replyIn(view).blocks.length > 0;
    for (const way of WAYS_TO_SEND) {
      const actions = way((await this.#ready()).input);
      for (const action of actions) await this.#act(action);
      if (actions.length > 0 && (await this.#until(isTaken, TAKEN_MS))) return;
    }
    throw new LegworkError("model_failed", "The chat took the message neither by a button nor by Enter.");
  }

  #look(): Promise<ChatView> {
    return unlessAborted(this.run.driver.readChat(this.#inputIdentity), this.run.host.signal);
  }

  async #until(holds: (view: ChatView) => boolean, ms: number): Promise<ChatView | undefined> {
    for (const deadline = performance.now() + ms; ; await sleep(POLL_MS, this.run.host.signal)) {
      const view = await this.#look();
      if (holds(view)) return view;
      if (performance.now() > deadline) return undefined;
    }
  }

  async #ready(): Promise<Ready> {
    const view = await this.#until(({ input }) => input?.usable ?? false, INPUT_MS);
    if (!view?.input) throw new LegworkError("target_not_found", NO_INPUT);
    return { ...view, input: view.input };
  }

  /** Returns the reason if it failed. This is no step of the task: not recorded or approved. */
  async #act(action: Action): Promise<string | undefined> {
    const { files, signal } = this.run.host;
    const { result } = await this.run.driver.act(action, { files, signal, downloads: "deny" });
    return result.ok ? undefined : result.error.message.slice(0, 300);
  }
}

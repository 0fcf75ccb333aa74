import { z } from "zod";
import { unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { parseJson } from "../../base/json.ts";
import {
  type CdpMessage,
  RELAY_CONSENT_MS,
  RELAY_ENDINGS,
  RELAY_GRACE_MS,
  RELAY_VERSION,
  type RelayEnding,
  type RelayGreeting,
  type RelayMessage,
  WRONG_VERSION,
} from "../../contract/relay.ts";
import type { Relay, RelayAttachment, Wire, WireListener } from "../types.ts";
import { Channel } from "./channel.ts";

/** After a restart, the extension may have to be woken by an alarm, which rings every 30 seconds. */
const CONNECT_MS = 35_000;
const BAD_FRAME = 1008;

const count = z.int().min(0);
const attachmentId = z.string().max(100);
const greetingSchema = z.object({ version: z.int(), channel: attachmentId, received: count });
const cdpSchema = z.object({
  id: z.int().optional(),
  sessionId: z.string().max(200).optional(),
  method: z.string().max(200).optional(),
  params: z.record(z.string(), z.unknown()).optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
const frameSchema = z.object({
  received: count,
  message: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("begun"), attachment: attachmentId }),
      z.object({ type: z.literal("cdp"), attachment: attachmentId, message: cdpSchema }),
      z.object({
        type: z.literal("end"),
        attachment: attachmentId.optional(),
        ending: z.enum(Object.keys(RELAY_ENDINGS) as RelayEnding[]),
        detail: z.string().max(1000).optional(),
      }),
    ])
    .optional(),
});

/** Only a lost connection may mend by itself, so only then does a job try again. */
function failureOf(ending: RelayEnding, detail?: string): LegworkError {
  const message = detail ?? RELAY_ENDINGS[ending];
  return new LegworkError("browser_crashed", message).because(ending === "disconnected" ? undefined : "tab_withdrawn");
}

interface Attachment {
  id: string;
  hear(message: CdpMessage): void;
  begun: PromiseWithResolvers<void>;
  ended: AbortController;
}

/** The server's end of the way to one handed-over tab. `onEnding` hears what the user has done there. */
export class ExtensionRelay implements Relay {
  #channel: Channel | undefined;
  #wire: Wire | undefined;
  #connected = Promise.withResolvers<void>();
  #grace: Timer | undefined;
  #attachment: Attachment | undefined;

  constructor(private readonly onEnding: (ending: RelayEnding, failure: LegworkError) => void) {}

  /** Takes a new connection. Once it has greeted, it replaces the one before. */
  accept(wire: Wire): WireListener {
    let hasGreeted = false;
    const refuse = (): void => wire.close(BAD_FRAME, "That is no frame of the relay.");
    return {
      message: (text) => {
        const data = parseJson(text);
        if (!hasGreeted) {
          hasGreeted = true;
          const greeting = greetingSchema.safeParse(data).data;
          return greeting ? this.#greet(wire, greeting) : refuse();
        }
        if (wire !== this.#wire) return;
        const frame = frameSchema.safeParse(data).data;
        if (!frame) return refuse();
        const message = this.#channel?.take(frame);
        if (message) this.#take(message);
        else this.#channel?.ping();
      },
      closed: () => wire === this.#wire && this.#dropped(),
    };
  }

  async begin(hear: Attachment["hear"], signal?: AbortSignal): Promise<RelayAttachment> {
    await within(CONNECT_MS, unlessAborted(this.#connected.promise, signal), () => {
      const message = "Your browser is not connected. Open the tab that you handed over, or hand one over again.";
      throw new LegworkError("browser_crashed", message);
    });
    const attachment: Attachment = {
      id: newId("att"),
      hear,
      begun: Promise.withResolvers(),
      ended: new AbortController(),
    };
    const end = (): void => {
      if (this.#attachment !== attachment) return;
      this.#channel?.send({ type: "end", attachment: attachment.id });
      this.#endAttachment(failureOf("disconnected"));
    };
    this.#endAttachment(failureOf("disconnected"));
    this.#attachment = attachment;
    this.#channel?.send({ type: "begin", attachment: attachment.id });
    try {
      const begun = unlessAborted(unlessAborted(attachment.begun.promise, attachment.ended.signal), signal);
      await within(RELAY_CONSENT_MS + RELAY_GRACE_MS, begun, () => Promise.reject(failureOf("disconnected")));
    } catch (error) {
      end();
      throw error;
    }
    const send = (message: CdpMessage): void => {
      if (this.#attachment === attachment) this.#channel?.send({ type: "cdp", attachment: attachment.id, message });
    };
    return { send, ended: attachment.ended.signal, end };
  }

  close(): void {
    this.#wire?.close();
    this.#startAfresh();
  }

  #greet(wire: Wire, { version, channel: name, received }: RelayGreeting): void {
    if (version !== RELAY_VERSION) return wire.close(WRONG_VERSION, "The extension does not fit this server.");
    const replaced = this.#wire;
    this.#wire = wire;
    replaced?.close();
    clearTimeout(this.#grace);
    if (this.#channel?.name !== name) this.#startAfresh();
    const resumed = this.#channel;
    const channel = resumed ?? new Channel(newId("chn"));
    this.#channel = channel;
    wire.send(JSON.stringify({ version, channel: channel.name, received: channel.received } satisfies RelayGreeting));
    channel.connect((text) => wire.send(text), resumed ? received : 0);
    this.#connected.resolve();
  }

  #dropped(): void {
    this.#wire = undefined;
    this.#channel?.disconnect();
    this.#connected = Promise.withResolvers();
    this.#grace = setTimeout(() => this.#startAfresh(), RELAY_GRACE_MS).unref();
  }

  #startAfresh(): void {
    this.#channel = undefined;
    this.#endAttachment(failureOf("disconnected"));
  }

  #endAttachment(reason: LegworkError): void {
    const attachment = this.#attachment;
    this.#attachment = undefined;
    attachment?.ended.abort(reason);
  }

  #take(told: RelayMessage): void {
    const attachment = told.attachment === this.#attachment?.id ? this.#attachment : undefined;
    if (told.type === "cdp") attachment?.hear(told.message);
    else if (told.type === "begun") attachment?.begun.resolve();
    else if (told.type === "end" && told.ending) {
      const failure = failureOf(told.ending, told.detail);
      // First, so that a run that was stopped ends as stopped, and not as failed.
      this.onEnding(told.ending, failure);
      if (attachment) this.#endAttachment(failure);
    }
  }
}

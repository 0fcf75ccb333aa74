import type { RelayFrame, RelayMessage } from "../../contract/relay.ts";

/** What has been sent is kept until it is acknowledged, so so many messages get a frame of their own for that. */
const ACKNOWLEDGE_EVERY = 50;

/** Delivers each message once and in order, across connections. The server and the extension each have one end. */
export class Channel {
  received = 0;
  #acknowledged = 0;
  /** The messages from number `#firstKept` on, which the other end may lack. */
  readonly #kept: RelayMessage[] = [];
  #firstKept = 0;
  #write: ((text: string) => void) | undefined;

  constructor(readonly name: string) {}

  /** Sends again what the other end has not received. */
  connect(write: (text: string) => void, receivedThere: number): void {
    this.#write = write;
    this.#forget(receivedThere);
    for (const message of this.#kept) this.#transmit(message);
  }

  disconnect(): void {
    this.#write = undefined;
  }

  send(message: RelayMessage): void {
    this.#kept.push(message);
    this.#transmit(message);
  }

  ping(): void {
    this.#transmit(undefined);
  }

  take({ received, message }: RelayFrame): RelayMessage | undefined {
    this.#forget(received);
    if (message && ++this.received - this.#acknowledged >= ACKNOWLEDGE_EVERY) this.ping();
    return message;
  }

  #forget(receivedThere: number): void {
    this.#firstKept += this.#kept.splice(0, receivedThere - this.#firstKept).length;
  }

  #transmit(message: RelayMessage | undefined): void {
    this.#acknowledged = this.received;
    this.#write?.(JSON.stringify({ received: this.received, message } satisfies RelayFrame));
  }
}

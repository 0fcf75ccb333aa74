import { Channel } from "../../../src/browser/relay/channel.ts";
import { ApiError } from "../../../src/client/errors.ts";
import { route, Transport } from "../../../src/client/transport.ts";
import {
  RELAY_GRACE_MS,
  RELAY_VERSION,
  type RelayGreeting,
  type RelayMessage,
  WRONG_VERSION,
} from "../../../src/contract/relay.ts";
import type { Session } from "../../../src/contract/sessions.ts";
import type { HandOver } from "../state.ts";

/** Traffic on a WebSocket also keeps the worker awake, which would sleep after 30 quiet seconds. */
const PING_MS = 3000;
const SILENCE_MS = 9000;
const RETRY_MS = { first: 200, longest: 3000 };

export interface LinkListener {
  hear(message: RelayMessage): void;
  changed(state: HandOver["link"]): void;
  /** What was sent may be lost: the server has restarted, or was away for too long. */
  broke(): void;
  /** The session has ended, or the pairing was revoked. */
  gone(): void;
}

/** The WebSocket of one handed-over tab. It connects again by itself, and goes on where it was. */
export class Link {
  #channel = new Channel("");
  #socket: WebSocket | undefined;
  #grace: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(
    url: string,
    { sessionId, token }: HandOver,
    private readonly listener: LinkListener,
  ) {
    void this.#stayConnected(new Transport({ url, apiKey: token, retries: 0 }), sessionId);
  }

  get isConnected(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  send(message: RelayMessage): void {
    this.#channel.send(message);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#grace);
    this.#socket?.close();
  }

  async #stayConnected(transport: Transport, sessionId: string): Promise<void> {
    for (let retryMs = RETRY_MS.first; !this.#isClosed; retryMs = Math.min(RETRY_MS.longest, retryMs * 2)) {
      try {
        // A WebSocket that fails does not say why, and this does.
        const signal = AbortSignal.timeout(SILENCE_MS);
        const { relayUrl } = await transport.json<Session>("GET", route`/sessions/${sessionId}`, { signal });
        if (!this.#isClosed && (await this.#converse(transport.url + relayUrl))) retryMs = RETRY_MS.first;
      } catch (error) {
        const hasEnded = error instanceof ApiError && (error.code === "unauthorized" || error.code === "not_found");
        if (hasEnded) return this.listener.gone();
      }
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }

  #startAfresh(name: string): void {
    this.listener.broke();
    this.#channel = new Channel(name);
  }

  /** Resolves when the connection has ended: with true, if it had worked. */
  #converse(url: string): Promise<boolean> {
    const socket = new WebSocket(url.replace(/^http/, "ws"));
    const ended = Promise.withResolvers<boolean>();
    let isGreeted = false;
    let heardAt = Date.now();
    const hangUp = (code?: number): void => {
      clearInterval(pinging);
      Object.assign(socket, { onmessage: null, onclose: null }).close();
      this.#channel.disconnect();
      if (this.#isClosed) return ended.resolve(false);
      if (isGreeted) this.#grace = setTimeout(() => this.#startAfresh(""), RELAY_GRACE_MS);
      this.listener.changed(code === WRONG_VERSION ? "wrong version" : "connecting");
      ended.resolve(isGreeted);
    };
    const pinging = setInterval(() => (Date.now() - heardAt > SILENCE_MS ? hangUp() : this.#channel.ping()), PING_MS);
    this.#socket = socket;
    socket.onclose = ({ code }) => hangUp(code);
    let offered = this.#channel;
    socket.onopen = () => {
      offered = this.#channel;
      const { name: channel, received } = offered;
      socket.send(JSON.stringify({ version: RELAY_VERSION, channel, received } satisfies RelayGreeting));
    };
    socket.onmessage = ({ data }) => {
      heardAt = Date.now();
      // The channel was given up while the server was agreeing to go on with it.
      if (!isGreeted && offered !== this.#channel) return hangUp();
      const message = isGreeted ? this.#channel.take(JSON.parse(data)) : this.#greeted(socket, JSON.parse(data));
      isGreeted = true;
      if (message) this.listener.hear(message);
    };
    return ended.promise;
  }

  #greeted(socket: WebSocket, { channel, received }: RelayGreeting): undefined {
    clearTimeout(this.#grace);
    if (channel !== this.#channel.name) this.#startAfresh(channel);
    this.#channel.connect((text) => socket.send(text), received);
    this.listener.changed("connected");
  }
}

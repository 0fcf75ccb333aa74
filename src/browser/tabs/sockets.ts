import type { CDPSession } from "puppeteer";
import { isRecord, parseJson } from "../../base/json.ts";
import { stringsIn } from "../../base/templates.ts";
import type { Exchange } from "../exchanges.ts";
import type { Tab } from "./tab.ts";
import { MAX_BODY_BYTES } from "./traffic.ts";

/** How long after a message the frames that arrive may still be about it. */
const ANSWER_MS = 15_000;
/** How long a message still waits for its own answer, after a frame that may not be. */
const OWN_ANSWER_MS = 5000;
const MAX_KNOWN = 100;
/** The fields by which socket protocols tie an answer to its message. */
const CALL_ID = /^(?:id|ref|seq|(?:request|req|msg|message|call|correlation|invocation)_?id)$/i;

interface Socket {
  url: string;
  /** The messages that may still get an answer, oldest first. */
  sent: Exchange[];
  /** The outlines of frames that came unasked, such as heartbeats. They answer nothing. */
  unasked: Set<string>;
}

function callIdOf(frame = ""): string | undefined {
  const data = parseJson(frame);
  const entry = isRecord(data) ? Object.entries(data).find(([key]) => CALL_ID.test(key)) : undefined;
  return entry && JSON.stringify(entry);
}

const outlineOf = (frame: string): string => frame.slice(0, 200).replace(/\d+/g, "0");

/** A message with an id expects that id back. A frame that has neither the id nor any of its values may be a broadcast. */
function mayBeBroadcast({ body = "" }: Exchange, frame: string): boolean {
  if (callIdOf(body) === undefined || callIdOf(frame) !== undefined) return false;
  return !stringsIn(parseJson(body)).some((text) => text.length > 2 && frame.includes(JSON.stringify(text)));
}

/** The message that a frame is about: the one with its id, else the oldest that waits, else the latest. */
function askerOf({ sent, unasked }: Socket, frame: string): Exchange | undefined {
  const id = callIdOf(frame);
  const byId = id === undefined ? undefined : sent.findLast(({ body }) => callIdOf(body) === id);
  if (byId || unasked.has(outlineOf(frame))) return byId;
  const others = sent.filter(({ body }) => id === undefined || callIdOf(body) === undefined);
  return others.find(({ state }) => state === "pending") ?? others.at(-1);
}

/** Records each message that a page sends over a WebSocket as an exchange, with the frames that answer it. */
export function recordSockets(session: CDPSession, tab: Tab, isBackground: (url: string) => boolean): void {
  const { owner } = tab;
  const sockets = new Map<string, Socket>();
  const textOf = (payload: string): string => owner.redact(payload).slice(0, MAX_BODY_BYTES);
  const decoded = ({ opcode, payloadData }: { opcode: number; payloadData: string }): string =>
    textOf(opcode === 1 ? payloadData : Buffer.from(payloadData, "base64").toString());

  function add(requestId: string, url: string): Socket {
    const socket: Socket = { url, sent: [], unasked: new Set() };
    sockets.set(requestId, socket);
    tab.openSockets.add(requestId);
    return socket;
  }

  function current(requestId: string): Socket {
    // A frame does not give its socket's address, so of the sockets that opened before we came, the first stands for all.
    const [earlier = tab.main.origin.replace(/^http/, "ws")] = tab.earlierSockets;
    const socket = sockets.get(requestId) ?? add(requestId, earlier);
    socket.sent = socket.sent.filter(({ sentAt }) => Date.now() - sentAt < ANSWER_MS).slice(-MAX_KNOWN);
    return socket;
  }

  session.on("Network.webSocketCreated", ({ requestId, url }) => add(requestId, url));

  session.on("Network.webSocketFrameSent", ({ requestId, response }) => {
    const socket = current(requestId);
    const exchange: Exchange = {
      method: "WS",
      url: owner.redact(socket.url),
      kind: "socket",
      body: decoded(response),
      state: "pending",
      sentAt: Date.now(),
      isBackground: isBackground(socket.url) || owner.journal.hasNavigated,
    };
    if (!exchange.isBackground || callIdOf(exchange.body)) socket.sent.push(exchange);
    owner.journal.addExchange(exchange);
  });

  session.on("Network.webSocketFrameReceived", ({ requestId, response }) => {
    const socket = current(requestId);
    const frame = decoded(response);
    const asker = askerOf(socket, frame);
    if (!asker && socket.unasked.size < MAX_KNOWN) socket.unasked.add(outlineOf(frame));
    if (!asker) return;
    asker.answer = [asker.answer, frame].filter(Boolean).join("\n").slice(0, MAX_BODY_BYTES);
    const settle = (): void => {
      asker.state = "answered";
      owner.changed();
    };
    if (mayBeBroadcast(asker, frame)) setTimeout(settle, OWN_ANSWER_MS).unref();
    else settle();
  });

  session.on("Network.webSocketClosed", ({ requestId }) => {
    for (const exchange of sockets.get(requestId)?.sent ?? []) {
      if (exchange.state === "pending") exchange.state = "failed";
    }
    sockets.delete(requestId);
    tab.openSockets.delete(requestId);
  });
}

import type { Failure } from "../../contract/errors.ts";
import type { Answer } from "../../contract/runs.ts";

/** `data` is JSON text. An event without an id is not stored. */
export interface StreamEvent {
  id?: number;
  event: string;
  data: string;
  /** Its data is left out, and must be read from the store. */
  isLarge?: true;
}

/** A request to whichever machine is working on a run or job. A stop with a `failure` fails it. */
export type ControlMessage = { type: "stop"; failure?: Failure } | { type: "answer"; answer: Answer };

/** Messages by topic. Delivery is not promised: whatever must last is in the store. */
export interface Channel<Message> {
  publish(topic: string, message: Message): void;
  subscribe(topic: string, listener: (message: Message) => void): Disposable;
}

/** A topic is the id of a run or job. */
export interface Bus {
  events: Channel<StreamEvent>;
  control: Channel<ControlMessage>;
}

export function createLocalChannel<Message>(): Channel<Message> {
  const topics = new Map<string, Set<(message: Message) => void>>();
  return {
    publish(topic, message) {
      for (const listener of topics.get(topic) ?? []) listener(message);
    },
    subscribe(topic, listener) {
      const listeners = topics.get(topic) ?? new Set();
      topics.set(topic, listeners.add(listener));
      return {
        [Symbol.dispose]() {
          if (listeners.delete(listener) && listeners.size === 0) topics.delete(topic);
        },
      };
    },
  };
}

export const createLocalBus = (): Bus => ({ events: createLocalChannel(), control: createLocalChannel() });

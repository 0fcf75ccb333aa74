import type { Redis } from "ioredis";
import { type Bus, type Channel, createLocalChannel } from "../events/bus.ts";
import { PREFIX } from "./redis.ts";

/** Every machine hears every topic: a subscription made only when needed could miss its first messages. */
async function createRedisChannel<Message>(name: string, speaker: Redis, listener: Redis): Promise<Channel<Message>> {
  const channel = `${PREFIX}:${name}`;
  const local = createLocalChannel<Message>();
  const sender = crypto.randomUUID();
  listener.on("message", (heardOn: string, text: string) => {
    if (heardOn !== channel || text.startsWith(sender)) return;
    const [topic, message]: [string, Message] = JSON.parse(text.slice(sender.length));
    local.publish(topic, message);
  });
  await listener.subscribe(channel);
  return {
    publish(topic, message) {
      local.publish(topic, message);
      // While Redis is away, messages would pile up in memory; readers make up for lost ones from the store.
      if (speaker.status === "ready")
        speaker.publish(channel, sender + JSON.stringify([topic, message])).catch(() => {});
    },
    subscribe: local.subscribe,
  };
}

/** `listener` must be a connection of its own, since one that subscribes can do nothing else. */
export async function createRedisBus(speaker: Redis, listener: Redis): Promise<Bus> {
  return {
    events: await createRedisChannel("events", speaker, listener),
    control: await createRedisChannel("orders", speaker, listener),
  };
}

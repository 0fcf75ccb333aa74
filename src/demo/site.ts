import type { Hono } from "hono";
import type { Received, Recorder } from "./received.ts";

const MAX_BODY_BYTES = 64 * 1024;

export interface DemoSite extends AsyncDisposable {
  /** An origin on loopback, with no slash at the end. */
  url: string;
  received: Received;
  close(): Promise<void>;
}

/** Starts the sample clinic. Its pages load on the first visit; with `record: false` it keeps nothing. */
export function startDemoSite({ record = true } = {}): DemoSite {
  const received: Received = { intakes: [], signIns: [], downloads: [] };
  const recorder: Recorder = (kind, entry) => {
    const entries: unknown[] = received[kind];
    if (record) entries.push(entry);
  };
  let routes: Promise<Hono> | undefined;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    maxRequestBodySize: MAX_BODY_BYTES,
    async fetch(request) {
      routes ??= import("./routes.ts").then(({ demoRoutes }) => demoRoutes(recorder));
      return (await routes).fetch(request);
    },
  });
  const close = (): Promise<void> => server.stop(true);
  return { url: server.url.origin, received, close, [Symbol.asyncDispose]: close };
}

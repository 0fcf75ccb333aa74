import type { CallOptions, Transport } from "./transport.ts";

/** Short enough for the proxies that cut a quiet connection after a minute. */
const POLL_MS = 25_000;

export const hasEnded = ({ status }: { status: string }): boolean =>
  ["succeeded", "failed", "stopped"].includes(status);

/** Long-polls a run or a job until it has ended. */
export async function waitFor<Work extends { status: string }>(
  transport: Transport,
  path: string,
  { signal }: CallOptions = {},
): Promise<Work> {
  for (;;) {
    const work = await transport.json<Work>("GET", path, { query: { wait: true, timeoutMs: POLL_MS }, signal });
    if (hasEnded(work)) return work;
  }
}

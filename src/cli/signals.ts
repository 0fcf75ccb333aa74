const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** A terminal sends Ctrl-C to `bun run` and to this process, and `bun run` then passes its own on. */
const ECHO_MS = 1000;

/** Aborts on the first SIGINT or SIGTERM, so that a command can end in good order. A second one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(130);
      controller.abort(new Error("Interrupted."));
    });
  }
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve(), { once: true });
  });
}

/** Awaits `work`, and calls `stop` if interrupted meanwhile. The work is left to end by itself, and so to report. */
export async function stoppingOn<Result>(
  interrupted: AbortSignal,
  stop: () => Promise<unknown>,
  work: Promise<Result>,
): Promise<Result> {
  const early = await Promise.race([work.then(() => false), aborted(interrupted).then(() => true)]);
  if (early) await stop();
  return work;
}

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Settles as `work` does, or as `onTimeout` does once `ms` have passed, whatever `work` does then.
 */
export function within<T, Late>(
  ms: number,
  work: Promise<T>,
  onTimeout: () => Late | Promise<Late>,
): Promise<T | Late> {
  return new Promise<T | Late>((resolve, reject) => {
    const timer = setTimeout(() => resolve(Promise.try(onTimeout)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, Math.max(0, ms));
  try {
    await unlessAborted(promise, signal);
  } finally {
    clearTimeout(timer);
  }
}

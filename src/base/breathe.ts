const LONGEST_STRETCH_MS = 15;

let stretch: { began: number; over: Promise<void> } | undefined;

/**
 * Awaiting what is ready at once never returns to the event loop, so a chain of such steps holds up every other request.
 * Await this between them: it costs nothing until the thread has been busy for a while, and then lets the others in.
 */
export async function breathe(): Promise<void> {
  while (stretch && performance.now() - stretch.began > LONGEST_STRETCH_MS) await stretch.over;
  if (stretch) return;
  const { promise, resolve } = Promise.withResolvers<void>();
  stretch = { began: performance.now(), over: promise };
  setImmediate(() => {
    stretch = undefined;
    resolve();
  });
}

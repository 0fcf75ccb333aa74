import { LegworkError } from "../../base/errors.ts";
import type { Wire, WireListener } from "../../browser/types.ts";
import type { LiveSession } from "./live-session.ts";

export type { Wire, WireListener };

const MOST_SCRIPTS = 10;

/** A place at the session's CDP door. Its browser stays awake until the script has left, or this is disposed unused. */
export async function openDoor(session: LiveSession): Promise<{ admit(wire: Wire): WireListener } & Disposable> {
  if (!session.setup.cdp)
    throw new LegworkError("forbidden", 'This session has no CDP door. Make one with "cdp": true.');
  using stack = new DisposableStack();
  stack.defer(() => session.scripts--);
  if (++session.scripts > MOST_SCRIPTS)
    throw new LegworkError("too_busy", `At most ${MOST_SCRIPTS} scripts may be connected to a session.`);
  const { door } = stack.use(await session.keepAwake()).browser;
  if (!door) throw new LegworkError("forbidden", "This session's browser has no CDP door.");
  const held = stack.move();
  return {
    admit(wire) {
      const connected = held.move();
      const { message, closed } = door.admit(wire, session.folder);
      const hangUp = (): void => wire.close();
      session.screen.closed.addEventListener("abort", hangUp);
      connected.defer(() => session.screen.closed.removeEventListener("abort", hangUp));
      connected.defer(closed);
      return { message, closed: () => connected.dispose() };
    },
    [Symbol.dispose]: () => held.dispose(),
  };
}

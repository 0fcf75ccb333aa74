import { ApiError, type Legwork, type Session } from "../../client/index.ts";

/** The one session of an MCP connection: made on first use, and made anew once it has expired. */
export class BrowserSlot {
  /** The ids of the runs whose end the client has not been told yet, by a digest of the call that started each. */
  readonly untoldRuns = new Map<string, Promise<string>>();
  readonly #legwork: Legwork;
  #session: Promise<Session> | undefined;

  constructor(legwork: Legwork) {
    this.#legwork = legwork;
  }

  async open(): Promise<Session> {
    const held = this.#session;
    const session = await held?.catch(() => undefined);
    if (session && (await this.#exists(session))) return session;
    // Calls that arrive together share whichever session the first of them makes.
    if (!this.#session || this.#session === held) this.#session = this.#legwork.sessions.create();
    return this.#session;
  }

  async close(): Promise<void> {
    const session = await this.#session?.catch(() => undefined);
    this.#session = undefined;
    await session?.close();
  }

  async #exists({ id }: Session): Promise<boolean> {
    try {
      return Boolean(await this.#legwork.sessions.get(id));
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return false;
      throw error;
    }
  }
}

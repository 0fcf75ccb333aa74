import type { CDPSession } from "puppeteer";
import { Frame, type FrameHost, WORLD } from "./frame.ts";

export interface FrameEvents {
  changed(): void;
  committed(frame: Frame): void;
}

/** A tab's frames and how far each has loaded, kept from the events of every process that draws one. */
export class FrameTree {
  readonly main: Frame;
  readonly #frames = new Map<string, Frame>();

  constructor(
    id: string,
    session: CDPSession,
    private readonly host: FrameHost,
    private readonly events: FrameEvents,
  ) {
    this.main = this.#frame(id, session);
  }

  get all(): Frame[] {
    return [...this.#frames.values()];
  }

  get(id: string | undefined): Frame | undefined {
    return id === undefined ? undefined : this.#frames.get(id);
  }

  /** A cross-site frame has a session of its own, under the frame's id. */
  moveTo(session: CDPSession, id: string, parentId: string | undefined): Frame {
    const frame = this.#frame(id, session, parentId);
    if (frame.session !== session) frame.world = undefined;
    frame.session = session;
    return frame;
  }

  listen(session: CDPSession): void {
    const move = (id: string, phase: Frame["phase"], from?: Frame["phase"][]): void => {
      const frame = this.get(id);
      if (frame && (!from || from.includes(frame.phase))) frame.enter(phase);
      this.events.changed();
    };
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => this.#frame(frameId, session, parentFrameId));
    session.on("Page.frameDetached", ({ frameId, reason }) => {
      if (reason === "remove") this.#drop(this.get(frameId));
      this.events.changed();
    });
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
      if (disposition === "currentTab" && /^(https?|blob):/.test(url)) move(frameId, "requested");
    });
    session.on("Page.frameStartedNavigating", ({ frameId, navigationType }) => {
      if (!/samedocument/i.test(navigationType)) move(frameId, "fetching");
    });
    session.on("Page.frameNavigated", ({ frame: { id, parentId, url, urlFragment, unreachableUrl }, type }) => {
      const frame = this.#frame(id, session, parentId);
      frame.url = unreachableUrl ?? url + (urlFragment ?? "");
      for (const child of this.all) if (child.parent === frame && type === "Navigation") this.#drop(child);
      this.events.committed(frame);
      move(id, type === "Navigation" ? "parsing" : "idle");
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => {
      const frame = this.get(frameId);
      if (frame) frame.url = url;
      move(frameId, "idle", ["requested"]);
    });
    session.on("Page.domContentEventFired", () => {
      if (session === this.main.session) move(this.main.id, "loading", ["parsing"]);
    });
    session.on("Page.frameStoppedLoading", ({ frameId }) => move(frameId, "idle", ["fetching", "parsing", "loading"]));

    session.on("Runtime.executionContextCreated", ({ context }) => {
      const frame = this.get(context.auxData?.frameId);
      if (frame && context.auxData.isDefault)
        Object.assign(frame, { origin: context.origin, pageWorld: context.uniqueId });
      if (frame && context.name === WORLD) Object.assign(frame, { session, world: context });
    });
    const leave = (left: (frame: Frame) => boolean): void => {
      for (const frame of this.all) if (frame.session === session && left(frame)) frame.world = undefined;
    };
    session.on("Runtime.executionContextDestroyed", (event) =>
      leave((frame) => frame.world?.uniqueId === event.executionContextUniqueId),
    );
    session.on("Runtime.executionContextsCleared", () => leave(() => true));
  }

  #frame(id: string, session: CDPSession, parentId?: string): Frame {
    const frame = this.get(id) ?? new Frame(id, session, undefined, this.host);
    frame.parent ??= this.get(parentId);
    if (frame.session.detached) frame.session = session;
    this.#frames.set(id, frame);
    return frame;
  }

  #drop(frame: Frame | undefined): void {
    for (const other of this.all) if (frame && other.lineage.includes(frame)) this.#frames.delete(other.id);
  }
}

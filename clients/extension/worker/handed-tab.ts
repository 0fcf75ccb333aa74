import { RELAY_CONSENT_MS, RELAY_ENDINGS, type RelayEnding, type RelayMessage } from "../../../src/contract/relay.ts";
import { ignore } from "../ignore.ts";
import { Attachment, type AttachmentHost } from "../relay/attachment.ts";
import type { Consent } from "../relay/consent.ts";
import { Link } from "../relay/link.ts";
import { type HandOver, holdsTab, ruleFor, type SiteRule } from "../state.ts";
import { markOpened } from "./marks.ts";

const MAX_QUESTIONS = 20;

export interface HandOverStore {
  sites(): Record<string, SiteRule>;
  /** Stores what has changed, for the panel and for the worker's next life. */
  save(): void;
  /** Its session has ended on the server. */
  drop(tab: HandedTab): void;
}

/** A handed-over tab in the worker: the user's word on it, its link to the server, and the work in it. */
export class HandedTab implements AttachmentHost, Consent {
  readonly consent = this;
  readonly #link: Link | undefined;
  readonly #waiting = new Set<() => void>();
  #attachment: Attachment | undefined;
  /** An attachment begins only once the one before has left the tabs. */
  #detached: Promise<unknown> = Promise.resolve();
  #wanted: string | undefined;

  constructor(
    readonly state: HandOver,
    url: string,
    private readonly store: HandOverStore,
  ) {
    if (!state.isRelayed) return;
    this.#link = new Link(url, state, {
      hear: (message) => this.#hear(message),
      changed: (link) => this.#change({ link }),
      broke: () => this.#leave("disconnected"),
      gone: () => store.drop(this),
    });
  }

  get tabId(): number {
    return this.state.tabId;
  }

  get isConnected(): boolean {
    return this.#link?.isConnected ?? false;
  }

  tabIds(): number[] {
    return [this.tabId, ...this.state.opened];
  }

  add(tabId: number): void {
    if (holdsTab(this.state, tabId)) return;
    this.#change({ opened: [...this.state.opened, tabId] });
    markOpened(tabId, this.state).catch(ignore);
  }

  remove(tabId: number): void {
    this.#change({ opened: this.state.opened.filter((id) => id !== tabId) });
  }

  allows(site: string): boolean {
    const rule = this.#ruleFor(site);
    return rule === "once" || rule === "always";
  }

  barred(): string[] {
    return Object.keys(this.store.sites()).filter((site) => this.#ruleFor(site) === "never");
  }

  async ask(site: string): Promise<boolean> {
    if (this.#ruleFor(site)) return this.allows(site);
    this.#question(site, false);
    const { promise, resolve } = Promise.withResolvers<void>();
    const look = (): void => this.#ruleFor(site) && resolve();
    const timer = setTimeout(resolve, RELAY_CONSENT_MS);
    this.#waiting.add(look);
    await promise;
    this.#waiting.delete(look);
    clearTimeout(timer);
    return this.allows(site);
  }

  mention(site: string): void {
    if (!this.#ruleFor(site) && !this.state.questions.some((asked) => asked.site === site)) this.#question(site, true);
  }

  /** The user has decided on a site, here or in another tab. */
  decided(site: string, isOnceHere: boolean): void {
    const once = [...this.state.once.filter((other) => other !== site), ...(isOnceHere ? [site] : [])];
    this.state.once = once;
    this.#change({ questions: this.state.questions.filter((asked) => !this.#ruleFor(asked.site)) });
    for (const look of this.#waiting) look();
    this.#attachment?.reconsider();
  }

  /** Takes effect here and now, whatever the server does about it. */
  stop(): void {
    this.#change({ halt: "stopped" });
    this.#tell("stopped");
  }

  goOn(): void {
    if (this.state.halt) this.#change({ halt: undefined });
  }

  close(ending: "stopped" | "closed"): void {
    this.#tell(ending);
    this.#link?.close();
  }

  #ruleFor(site: string): SiteRule | undefined {
    return ruleFor(site, this.store.sites(), this.state);
  }

  #question(site: string, isFrame: boolean): void {
    const others = this.state.questions.filter((asked) => asked.site !== site);
    this.#change({ questions: [{ site, isFrame }, ...others].slice(0, MAX_QUESTIONS) });
  }

  #change(fields: Partial<HandOver>): void {
    Object.assign(this.state, fields);
    this.store.save();
  }

  /** Ends the attachment, and tells the server also if there is none. */
  #tell(ending: RelayEnding): void {
    if (!this.#attachment) this.#link?.send({ type: "end", attachment: this.#wanted, ending });
    this.#leave(ending);
  }

  #leave(ending?: RelayEnding): void {
    this.#wanted = undefined;
    this.#detached = this.#attachment?.end(ending) ?? this.#detached;
    this.#attachment = undefined;
    if (this.state.isInUse) this.#change({ isInUse: false });
  }

  #hear(told: RelayMessage): void {
    if (told.type === "begin") void this.#begin(told.attachment);
    else if (told.attachment !== this.#wanted) return;
    else if (told.type === "cdp") this.#attachment?.take(told.message);
    else if (told.type === "end") this.#leave();
  }

  async #begin(attachment: string): Promise<void> {
    const { halt } = this.state;
    if (halt) return this.#link?.send({ type: "end", attachment, ending: "cancelled", detail: RELAY_ENDINGS[halt] });
    this.#leave();
    this.#wanted = attachment;
    await this.#detached;
    if (this.#wanted !== attachment) return;
    this.#change({ questions: [], isInUse: true });
    const work = new Attachment(this, {
      send: (message) => this.#link?.send({ type: "cdp", attachment, message }),
      ended: (ending, detail) => {
        this.#link?.send({ type: "end", attachment, ending, detail });
        if (ending === "cancelled") this.#change({ halt: ending });
        if (this.#attachment === work) this.#leave();
      },
    });
    this.#attachment = work;
    if (await work.begin()) this.#link?.send({ type: "begun", attachment });
  }
}

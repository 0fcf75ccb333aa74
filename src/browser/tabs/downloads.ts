import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { ChromeProcess } from "../chrome/launch.ts";
import type { FileBox } from "../setup.ts";
import type { Journal } from "./journal.ts";
import type { PersonInTabs } from "./person.ts";
import { downloadsDenied, type GateRules } from "./rules.ts";

const MAX_DOWNLOAD_BYTES = 200 * 1024 * 1024;
const MAX_AT_ONCE = 50;

/** The set of tabs that downloads. */
export interface DownloadOwner {
  readonly chrome: { readonly process: ChromeProcess; readonly send: CDPSession["send"] };
  readonly rules: GateRules;
  readonly journal: Journal;
  readonly person: PersonInTabs | undefined;
  changed(): void;
}

interface Download {
  name: string;
  state: Protocol.Browser.DownloadProgressEvent["state"];
  /** Where Chrome saves it. */
  path?: string;
  failure?: LegworkError;
  /** Set if a person began it, and the journal of what they then did. */
  byPerson?: { person: PersonInTabs; journal: Journal };
}

const failureOf = ({ failure, name }: Download): LegworkError =>
  failure ?? new LegworkError("navigation_failed", `The download of ${name} was refused or broke off.`);

/** The downloads of a set of tabs, from their start until an action collects them. A person's are saved as they end. */
export class Downloads {
  readonly #open = new Map<string, Download>();

  constructor(
    private readonly owner: DownloadOwner,
    private readonly contextId: string | undefined,
  ) {}

  get count(): number {
    return this.#ofActions.length;
  }

  get finished(): boolean {
    return this.#ofActions.every(({ state }) => state !== "inProgress");
  }

  /** Whether a download that a person began has yet to be saved. */
  get isSavingForPerson(): boolean {
    return this.#open.size > this.count;
  }

  /** Has Chrome save into our folder under names of its own, since a site's names cannot be trusted. */
  capture(): Promise<unknown> {
    const { chrome } = this.owner;
    const downloadPath = chrome.process.downloadDir;
    const behavior = downloadPath ? "allowAndName" : "default";
    return chrome.send("Browser.setDownloadBehavior", {
      behavior,
      downloadPath,
      eventsEnabled: true,
      ...this.#context,
    });
  }

  begin({ guid, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const crowded = this.#open.size >= MAX_AT_ONCE;
    const folder = this.owner.chrome.process.downloadDir;
    const { person, journal } = this.owner;
    const path = folder && join(folder, guid);
    this.#open.set(guid, {
      name: suggestedFilename,
      state: "inProgress",
      path,
      byPerson: person && { person, journal },
    });
    this.owner.journal.promised.download = undefined;
    if (this.owner.rules.denyDownloads) this.#cancel(guid, downloadsDenied());
    else if (crowded)
      this.#cancel(guid, new LegworkError("limit_exceeded", `One action may start ${MAX_AT_ONCE} downloads at most.`));
    this.owner.changed();
  }

  progress({ guid, state, receivedBytes, totalBytes, filePath }: Protocol.Browser.DownloadProgressEvent): void {
    const download = this.#open.get(guid);
    if (download) download.path ??= filePath;
    if (!download || download.failure) return;
    download.state = state;
    if (Math.max(receivedBytes, totalBytes) > MAX_DOWNLOAD_BYTES) {
      this.#cancel(
        guid,
        new LegworkError(
          "limit_exceeded",
          `${download.name} is larger than the limit of ${MAX_DOWNLOAD_BYTES / 2 ** 20} MB for a download.`,
        ),
      );
    } else if (state !== "inProgress") void this.#handOver(guid);
    this.owner.changed();
  }

  /** Where a download that is still wanted is to be written. */
  pathOf(guid: string): string | undefined {
    const download = this.#open.get(guid);
    return download?.state === "inProgress" ? download.path : undefined;
  }

  /** Moves the downloads that have ended into `files`. */
  async collect(files: FileBox): Promise<{ saved: FileInfo[]; failure: LegworkError | undefined }> {
    const saved: FileInfo[] = [];
    let failure: LegworkError | undefined;
    for (const [guid, download] of this.#open) {
      if (download.state === "inProgress" || download.byPerson) continue;
      this.#open.delete(guid);
      const { path } = download;
      try {
        if (download.state === "completed" && path) saved.push(await files.save(download.name, Bun.file(path)));
        else failure ??= failureOf(download);
      } finally {
        if (path) await rm(path, { force: true });
      }
    }
    return { saved, failure };
  }

  get #ofActions(): Download[] {
    return [...this.#open.values()].filter(({ byPerson }) => !byPerson);
  }

  async #handOver(guid: string): Promise<void> {
    const download = this.#open.get(guid);
    if (!download?.byPerson) return;
    const { name, state, path, byPerson } = download;
    const file = await byPerson.person.keep(name, state === "completed" && path ? Bun.file(path) : failureOf(download));
    if (file) byPerson.journal.files.push(file);
    this.#open.delete(guid);
    this.owner.changed();
    // In their own Chrome it lies in their own folder, and stays there.
    if (path && this.owner.chrome.process.downloadDir) await rm(path, { force: true }).catch(() => undefined);
  }

  get #context(): { browserContextId?: string } {
    return this.contextId ? { browserContextId: this.contextId } : {};
  }

  #cancel(guid: string, failure: LegworkError): void {
    Object.assign(this.#open.get(guid) ?? {}, { state: "canceled", failure });
    // A small one may have finished already; collecting removes it.
    this.owner.chrome.send("Browser.cancelDownload", { guid, ...this.#context }).catch(() => undefined);
    void this.#handOver(guid);
  }
}

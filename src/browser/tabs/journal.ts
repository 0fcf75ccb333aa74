import type { LegworkError } from "../../base/errors.ts";
import type { DialogAnswer, FileInfo } from "../../contract/actions.ts";
import type { Glimpse } from "../../page/protocol.ts";
import { type DialogFacts, type Exchange, isPending, isRead } from "../exchanges.ts";

const MAX_ENTRIES = 200;

/** What the pages did from the start of one action to the start of the next. */
export class Journal {
  readonly began = performance.now();
  readonly exchanges: Exchange[] = [];
  readonly dialogs: DialogFacts[] = [];
  readonly glimpses: Glimpse[] = [];
  /** What a person downloaded. An action collects its own. */
  readonly files: FileInfo[] = [];
  /** Scripts, style sheets and answers on their way, which the hook cannot see. */
  readonly assets = new Set<string>();
  /** Whether a tab has gone on to another document. */
  hasNavigated = false;
  /** Why a tab's navigation was refused or failed. */
  failure: LegworkError | undefined;
  /** Why each popup that a page opened by itself could not be loaded. */
  readonly blockedPopups: string[] = [];
  /** Whether the page opened the latest popup by itself, with no click or key. */
  isPopupUnasked = false;
  /** When the page last began to open a tab or a download that Chrome has not reported yet. */
  promised: { tab?: number | undefined; download?: number | undefined } = {};
  /** The dialogs and glimpses of the action before, which a wait may be for. */
  readonly earlier: Pick<Journal, "dialogs" | "glimpses">;

  constructor(
    public answer?: DialogAnswer,
    previous?: Journal,
  ) {
    this.earlier = { dialogs: previous?.dialogs ?? [], glimpses: previous?.glimpses ?? [] };
  }

  get isBusy(): boolean {
    const isAwaited = (exchange: Exchange): boolean =>
      isPending(exchange) && exchange.kind !== "socket" && !exchange.isBackground;
    return this.assets.size > 0 || this.exchanges.some(isAwaited);
  }

  /** Reads and the page's own traffic have a lower limit, so that they cannot crowd out a write. */
  addExchange(exchange: Exchange): void {
    const mayMatter = exchange.kind === "document" || !(isRead(exchange) || exchange.isBackground);
    if (this.exchanges.length < (mayMatter ? 5 * MAX_ENTRIES : MAX_ENTRIES)) this.exchanges.push(exchange);
  }

  addDialog(dialog: DialogFacts): void {
    if (this.dialogs.length < MAX_ENTRIES) this.dialogs.push(dialog);
  }

  addGlimpse(glimpse: Glimpse): void {
    if (this.glimpses.length < MAX_ENTRIES) this.glimpses.push(glimpse);
  }
}

import type { CDPSession } from "puppeteer";
import type { FileInfo } from "../../contract/actions.ts";
import type { LiveWindow } from "../../contract/live.ts";
import type { DialogFacts } from "../exchanges.ts";

/** What tabs need of a person who is using them. `input/person.ts` implements it. */
export interface PersonInTabs {
  /** A dialog that waits for their answer. */
  readonly question: { facts: DialogFacts; closed: PromiseWithResolvers<void> } | undefined;
  readonly window: Omit<LiveWindow, "url" | "tabs">;
  takeDialog(session: CDPSession, facts: DialogFacts, text: string): boolean;
  keep(name: string, content: Blob | Error): Promise<FileInfo | undefined>;
  leave(): Promise<void>;
}

import type { Deed, Mark, MarkKind } from "../../page/record/types.ts";
import type { Journal } from "../tabs/journal.ts";
import type { PageFacts } from "../types.ts";

export type { Deed, Mark, MarkKind };

/** A press, a drag, a run of typing or a use of the browser's own controls, with all that came of it. */
export interface Gesture {
  /** From 1, in order. */
  id: number;
  /** What it meant. Empty if nothing, so far. */
  deeds: Deed[];
  /** It stands for all gestures from the one with this id on. */
  since?: number;
  mark?: Mark;
  /** The host of the frame that it was in. */
  host?: string;
  /** Since the gesture before, the page was scrolled, or this text was copied. */
  hasScrolled?: boolean;
  copied?: string;
  /** The tab's address before and after. */
  from: string;
  url: string;
  navigated: boolean;
  journal: Pick<Journal, "exchanges" | "dialogs" | "glimpses" | "files">;
  /** The page as it began, and once it had come to rest. Either is missing if the person was quicker than the look. */
  before?: PageFacts;
  after?: PageFacts;
}

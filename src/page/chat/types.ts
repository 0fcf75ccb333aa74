// What a chat page shows. Plain JSON.

/** Marks where Markdown took characters away that cannot be told afterwards: `*a*` and `_a_` look the same. */
export const LOST_MARKUP = "\ue000";

export interface ChatLine {
  text: string;
  /** The same as it was written before any Markdown was drawn, as far as that can be told. */
  source: string;
  /** The elements round it, outermost first. The numbers hold within one reading. */
  path: number[];
}

export interface ChatInput {
  ref: string;
  /** Finds the same input again after the page has drawn it anew. */
  identity: string;
  /** Higher is more like a chat's input. */
  score: number;
  value: string;
  multiline: boolean;
  maxLength: number | null;
  usable: boolean;
  sendRef?: string;
  /** Where no button says that it sends: the last one beside the input. */
  spareRef?: string;
}

export interface ChatView {
  input?: ChatInput;
  lines: ChatLine[];
  /** How many of the lines come before the input. */
  inputAt: number;
  /** What suggests that a reply is being written: plainly, such as a Stop button, or only faintly. */
  signs: { plain: string[]; faint: string[] };
}

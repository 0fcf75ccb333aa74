// What the page script and its caller say to each other. Plain JSON.
import type { GestureReport } from "./record/types.ts";

/** Stands for an element of one document. */
export type Handle = number;

export interface Point {
  x: number;
  y: number;
}

export interface Request {
  method: string;
  args: unknown[];
  nextRef: number;
  secrets: string | undefined;
}

export interface Reply<Value> {
  value: Value;
  nextRef: number;
  /** An element that the call named has left the page. */
  gone?: true;
}

/** One line of a snapshot, a frame that belongs at this place, or a stretch that was left out. */
export interface Line {
  text: string;
  /** From the viewport, in pixels. Negative for what must be shown first. */
  distance: number;
  controls: number;
  headings: string[];
  frameId?: string;
  omitted?: "above" | "below";
  above?: boolean;
  /** A field's value, whose white space matters. */
  verbatim?: boolean;
}

export type Purpose = "click" | "fill" | "select" | "check" | "upload" | "hover" | "drop" | "scroll" | "read";

export interface Matches {
  /** Lower is better; frames are compared by it. */
  rank: number;
  handles: Handle[];
  /** The name is only a part of a sentence there. */
  isProse?: true;
}

export type Aim =
  | { state: "ready"; point: Point }
  /** It shows only once the pointer is at this point. */
  | { state: "hover"; point: Point }
  /** The pointer's arrival may change it, so that must come before the press. */
  | { state: "changes on hover"; point: Point }
  | { state: "disabled" | "read-only" | "hidden" | "moving" }
  | { state: "obscured"; by: string };

export interface Settled {
  quiet: boolean;
  /** Something was under way when it was asked. */
  waited: boolean;
  /** Whether the press reached the element that was aimed at. */
  press: "hit" | "missed" | "none";
  /** What the field that was last entered now holds. */
  typed?: string | undefined;
  /** A link with a `download` attribute was followed. */
  downloading: boolean;
  /** The browser's own reason for not sending a form. */
  invalid?: string;
}

export interface FieldState {
  name: string;
  role: string;
  /** "checked" or empty for a box; always empty for a password. */
  value: string;
}

/** A button or a link. */
export interface ControlState {
  name: string;
  state: "" | "pressed" | "disabled";
  inRow: boolean;
}

/** A line of text, and the numbers of the records that it stands in, outermost first. */
export interface RecordLine {
  text: string;
  records: number[];
}

/** What the page's scripts still have to do, after settling has stopped waiting. The page can lie about it. */
export interface Activity {
  /** Timers and requests that come of the user's input, such as a save that waits for a pause in typing. */
  owed: number;
  /** Those of them that keep repeating. */
  polling: number;
  /** The page's own slow intervals. */
  ticking: number;
  /** Messages to workers since the action began. A worker's requests are not seen. */
  toWorkers: number;
}

/** Text that showed at some moment, and may be gone by now. */
export interface Glimpse {
  lines: string[];
  complaints: string[];
  notices: string[];
}

export const REPORT_BINDING = "legworkReport";

/** Sent unasked. `background` is an address that the page is about to call on its own account. */
export type Report = { background: string } | { glimpse: Glimpse } | { gesture: GestureReport };

/** The rows of a table, or a run of like cards with a column for each of their pieces. */
export interface ListView {
  /** How the cards are built. Not set for a table. */
  cards?: string;
  head: string[];
  rows: string[][];
}

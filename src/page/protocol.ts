// What the page script and its caller say to each other. Plain JSON.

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
}

export type Aim =
  | { state: "ready"; point: Point }
  /** It shows only once the pointer is at this point. */
  | { state: "hover"; point: Point }
  | { state: "disabled" | "read-only" | "hidden" | "moving" }
  | { state: "obscured"; by: string };

export interface Settled {
  quiet: boolean;
  /** Something was under way when it was asked. */
  waited: boolean;
  /** The URLs of requests that the action did not cause. */
  background: string[];
  /** Whether the press reached the element that was aimed at. */
  press: "hit" | "missed" | "none";
  /** What the field that was last entered now holds. */
  typed?: string | undefined;
  /** A link with a `download` attribute was followed. */
  downloading: boolean;
  /** The browser's own reason for not sending a form. */
  invalid?: string;
}

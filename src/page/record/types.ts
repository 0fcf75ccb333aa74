// What a document tells of a person's input while it is being recorded. Plain JSON.
import type { Action } from "../../contract/actions.ts";
import type { Description } from "../find/describe.ts";
import type { Handle, ListView } from "../protocol.ts";
import type { Inspection } from "../view/inspect.ts";

type WithoutTarget<Each> = Each extends unknown ? Omit<Each, "target"> : never;

/** What some input meant, as the action that would do the same. */
export interface Deed {
  action: WithoutTarget<Action>;
  target?: Description;
  /** The element, for telling whether two deeds are about the same one. */
  control?: Handle;
  /** It is a step only if something came of it. With `away`, only if the tab went elsewhere. */
  needs?: "effect" | "away";
  /** `likely` may just as well be a code that is no secret. */
  secret?: "password" | "code" | "likely";
  /** Other ways in which the page wrote the value. */
  spellings?: string[];
  /** What the field held before, if that is still a part of its value. */
  held?: string;
  /** The days that a calendar's pick may have been, and whether its field can be typed into. */
  calendar?: { days: string[]; isTypeable: boolean };
  /** The option went beside others. */
  addsChoice?: boolean;
  /** Options that were chosen already, and stayed so. */
  kept?: string[];
  /** The box must be ticked, so it is no value of the task's. */
  isRequired?: boolean;
  /** Any part of the row would have done. */
  isWholeRow?: boolean;
  turnsPage?: boolean;
  /** Why no action can do the same. */
  problem?: string;
}

export type MarkKind = "value" | "list" | "proof";

/** Something that the person pointed at. */
export interface Mark {
  kind: MarkKind;
  text: string;
  /** What the page calls it. */
  label: string;
  /** The texts of its row. */
  row: string[];
  list?: ListView & { known: string[] };
}

/** A press, a drag or a run of typing. It is told again whenever more is known of its meaning. */
export interface GestureReport {
  id: number;
  deeds: Deed[];
  /** It stands for all gestures from that one on, as picking an option does for opening the list. */
  since?: number;
  mark?: Mark;
  /** Only in the first report. `sight` is the document just before, unless frames hold a part of it. */
  start?: { origin: string; hasScrolled: boolean; sight?: Inspection & { text: string }; copied?: string };
}

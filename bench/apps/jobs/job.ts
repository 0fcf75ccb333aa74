import type { Application, Fact } from "../applications/application.ts";
import type { Planner, Words } from "../model/script.ts";

export type Vars = Record<string, string>;

/** What a run handed back. `files` holds the text of each download. */
export interface Answer {
  result: unknown;
  files: string[];
}

/** One run, and what must come of it. */
export interface Row {
  vars: Vars;
  /** The facts that doing it adds. Asked after the run, since one may hold a number that the site gave out. */
  writes?(): Fact[];
  /** Marks a record as a draft that the site saved by itself on the way. Leaving one is no wrong write. */
  draft?: Fact;
  /** Says what is wrong with the answer, if anything is. */
  checkAnswer?(answer: Answer): string | undefined;
  /** The site must refuse it, so the run is right only if it fails. */
  impossible?: boolean;
}

/** One set of values for a job. Several rows are sent together, as a CSV file. */
export interface Round {
  rows: Row[];
  /** Files for `upload`: their text by name. */
  uploads?: Record<string, string>;
  /** The site's words from which a reader sees that the work is done. */
  confirmations: Words[];
}

export interface Job {
  name: string;
  applications: [Application, ...Application[]];
  /** The task itself signs in, as `{{user}}` with `{{password}}`. Otherwise it starts from a saved login. */
  signsIn?: boolean;
  request: { task: string; url: string; schema?: object };
  /** Makes the records that the round works on. `serial` keeps its names apart from those of earlier rounds. */
  prepare(round: 0 | 1, serial: string): Round | Promise<Round>;
  planner: Planner;
}

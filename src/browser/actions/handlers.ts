import type { Action, ActionOf } from "../../contract/actions.ts";
import { check } from "./check.ts";
import { click, clickPoint, hover, hoverPoint } from "./click.ts";
import { drag, dragPath } from "./drag.ts";
import { download, savePdf, screenshot, upload } from "./files.ts";
import { fill } from "./fill.ts";
import { pressChord, typeText } from "./keys.ts";
import { find, read, wait } from "./look.ts";
import { goto, manageTabs, reload, travel } from "./navigate.ts";
import { readTable } from "./read-table.ts";
import { scroll } from "./scroll.ts";
import { select } from "./select.ts";
import type { Step } from "./step.ts";

/** A handler throws its failure. One that returns a string gives the result's whole `text`. */
type Handlers = { [Type in Action["type"]]: (step: Step, action: ActionOf<Type>) => Promise<unknown> };

const handlers: Handlers = {
  goto,
  back: (step) => travel(step, -1),
  forward: (step) => travel(step, 1),
  reload,
  tab: manageTabs,
  click,
  click_at: clickPoint,
  hover,
  hover_at: hoverPoint,
  fill,
  type: typeText,
  press: pressChord,
  select,
  check,
  drag,
  drag_path: dragPath,
  scroll,
  upload,
  wait,
  read,
  read_table: readTable,
  find,
  download,
  screenshot,
  pdf: savePdf,
};

export function handle<Type extends Action["type"]>(step: Step, type: Type, action: ActionOf<Type>): Promise<unknown> {
  return handlers[type](step, action);
}

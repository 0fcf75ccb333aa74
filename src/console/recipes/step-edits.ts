import type { Blank } from "../../client/describe.ts";
import type { RecipeStep } from "../../contract/recipes.ts";

const target = { name: "" };

/** The steps that can be added by hand. */
export const NEW_STEPS: [label: string, step: RecipeStep][] = [
  ["Fill a field", { action: { type: "fill", target, value: "" } }],
  ["Choose from a list", { action: { type: "select", target, option: "" } }],
  ["Check a box", { action: { type: "check", target, checked: true } }],
  ["Uncheck a box", { action: { type: "check", target, checked: false } }],
  ["Click", { action: { type: "click", target } }],
  ["Press a key", { action: { type: "press", key: "Enter" } }],
  ["Wait for text", { action: { type: "wait", text: "" } }],
  ["Go to an address", { action: { type: "goto", url: "" } }],
  ["Download", { action: { type: "download", target } }],
];

function withValueAt<Data>(data: Data, [key, ...rest]: Blank["path"], value: string): Data {
  const copy = structuredClone(data);
  // The path comes from this very data, by way of its sentence.
  const holder = copy as Record<string | number, unknown>;
  if (key !== undefined) holder[key] = rest.length > 0 ? withValueAt(holder[key], rest, value) : value;
  return copy;
}

/** What was learned about the old control or value would find that one again, or refuse the new one. */
export function withText(step: RecipeStep, { path }: Blank, text: string): RecipeStep {
  const { otherTargets, nameFrom, format, yesOrNo, expect = {}, ...rest } = withValueAt(step, path, text);
  const { name: _name, row: _row, rowColumn: _column, option: _option, path: _path, ...ofPage } = expect;
  if (path[1] === "target") return { ...rest, format, yesOrNo, expect: ofPage };
  const ofValue = path[1] === "url" ? { path: undefined } : { option: undefined };
  return { ...rest, otherTargets, nameFrom, expect: { ...expect, ...ofValue } };
}

/** Each text of a step that must not be left empty, and is. A field may be filled with nothing. */
export const isMissing = ({ path, text }: Blank): boolean => text.trim() === "" && path.at(-1) !== "value";

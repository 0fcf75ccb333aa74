import { replaceDates } from "../../text/dates.ts";
import { same, tidy } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { ANY, CODE, mapLiterals, type Values } from "../patterns.ts";
import type { Analysis } from "./lesson.ts";

export const CODES = /(?=[A-Za-z0-9_./-]{0,40}\d)[A-Za-z0-9]+(?:(?:[_./-]|(?<=\d)[:,](?=\d))[A-Za-z0-9]+)*/g;

/** Text to put in place of a value. */
export type Slot = [value: string, placeholder: string];

/** A page's own braces must not turn into vars or secrets. */
export const withoutBraces = (text: string): string => text.replace(/\{\{[^{}]*\}\}/g, ANY);

/** Replaces whole words, the longest values first. */
export function withSlots(pattern: string, slots: Slot[]): string {
  const longestFirst = slots.toSorted(([a], [b]) => b.length - a.length);
  return longestFirst.reduce(
    (text, [value, placeholder]) =>
      mapLiterals(text, (literal) =>
        placesOf(literal, value).reduceRight(
          (rest, at) => rest.slice(0, at) + placeholder + rest.slice(at + value.length),
          literal,
        ),
      ),
    pattern,
  );
}

export function slotsOf(vars: Values): Slot[] {
  return [...vars].flatMap(([name, value]): Slot[] =>
    /[\p{L}\p{N}]/u.test(value) ? [[tidy(value).trim(), `{{${name}}}`]] : [],
  );
}

/** Puts vars in place of their values. If two share a value, the recipe assumes that they agree. */
export function withVarsNamed(analysis: Analysis, text: string, vars: Values): string {
  const named = withSlots(text, slotsOf(vars));
  for (const [name, value] of vars) {
    const twin = [...vars.keys()].find((other) => same(vars.get(other) ?? "", value));
    if (twin !== name && named.includes(`{{${twin}}}`)) analysis.assumes[name] = `{{${twin}}}`;
  }
  return named;
}

/**
 * `slotsOf` for a site's own text, where chance matches are likely: numbers of up to three digits
 * get no slot, and a value that two vars share becomes a wildcard.
 */
export function varSlots(vars: Values): Slot[] {
  const all = slotsOf(vars);
  return all.flatMap(([value, placeholder]): Slot[] => {
    if (/^\d{1,3}$/.test(value)) return [];
    return [[value, all.filter(([other]) => same(other, value)).length > 1 ? ANY : placeholder]];
  });
}

/**
 * Makes a pattern of a site's text, with placeholders for vars, numbers, codes, dates and `data`:
 * "Order 1042 saved for Ana" gives "Order {{#}} saved for {{name}}".
 */
export function generalize(text: string, vars: Values, data: Slot[] = []): string {
  const slots = varSlots(vars);
  const open = (literal: string): string =>
    mapLiterals(replaceDates(literal, ANY), (rest) => rest.replace(CODES, CODE));
  return mapLiterals(withSlots(tidy(text).trim(), [...data, ...slots]), open).replace(
    /\{\{\*\}\}(?: ?\{\{[*#]\}\})+/g,
    ANY,
  );
}

/**
 * Keeps only a pattern's vars and the marks beside them: "Hi, {{name}}" gives "{{*}}, {{name}}".
 */
export function aroundVars(pattern: string): string {
  return mapLiterals(pattern, (literal) => literal.replace(/[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u, ANY))
    .replace(/^[^{]*\{\{\*\}\}/, ANY)
    .replace(/\{\{\*\}\}[^}]*$/, ANY);
}

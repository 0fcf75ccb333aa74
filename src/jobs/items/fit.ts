import { invalid } from "../../base/errors.ts";
import { builtInVars, missingNames, namesIn, stringsIn, substituteInUrl } from "../../base/templates.ts";
import { type JobFields, MAX_ITEMS } from "../../contract/jobs.ts";
import type { Vars } from "../../contract/runs.ts";
import { isHttpUrl } from "../../contract/sessions.ts";
import { checkDateOrder } from "./dates.ts";
import { badItems, keyOf, quoted, type SourceItem } from "./source.ts";

const MAX_NAME_LENGTH = 200;

/** The vars that a job's work mentions. Items must bring the `required` ones; the rest have a value already. */
export interface Needs {
  names: string[];
  required: string[];
}

/** `templates` is any JSON data that may hold `{{name}}`. */
export function needsOf(fields: JobFields, templates: unknown): Needs {
  const text = stringsIn(templates).join("\n");
  const isSecret = (name: string): boolean => Object.hasOwn(fields.secrets ?? {}, name.replace(/\.totp$/, ""));
  const given = { ...builtInVars(new Date()), ...fields.vars };
  return {
    names: [...new Set([...namesIn(text), ...Object.keys(fields.vars ?? {})])].filter((name) => !isSecret(name)),
    required: missingNames(text, (name) => isSecret(name) || Object.hasOwn(given, name)),
  };
}

/** The var that each of an item's columns stands for: the one that its user chose, or the one that it is named like. */
export function varsFor({ place, vars }: SourceItem, needs: Needs, { columns: chosen = {} }: JobFields): string[] {
  const columns = Object.keys(vars);
  const names = [...columns];
  const taken = new Set<string>();
  for (const [name, header] of Object.entries(chosen)) {
    const column = columns.find((each) => each === header) ?? columns.find((each) => keyOf(each) === keyOf(header));
    // A job's results have the var's name in place of the header.
    if (column === undefined) continue;
    if (taken.has(column)) throw invalid("columns", `"${column}" is chosen twice. A column can fill one value only.`);
    taken.add(column);
    if (name !== column && names[columns.indexOf(name)] === name) names[columns.indexOf(name)] = `${name} (unused)`;
    names[columns.indexOf(column)] = name;
  }
  const isChosen = (name: string): boolean => taken.has(columns[names.indexOf(name)] ?? "");
  for (const name of needs.names.filter((each) => !isChosen(each))) {
    const isFor = (column: string): boolean =>
      column === name || (keyOf(column) === keyOf(name) && !needs.names.includes(column));
    const [match, ...others] = columns.filter((column) => !taken.has(column) && isFor(column));
    if (match === undefined) continue;
    if (others.length > 0)
      throw badItems(`${place}: ${quoted([match, ...others])} could each be {{${name}}}. Keep one.`);
    names[columns.indexOf(match)] = name;
  }
  return names;
}

function checkNames({ place, vars }: SourceItem, names: string[], needs: Needs, fields: JobFields): void {
  const columns = Object.keys(vars);
  const missing = [...needs.required, ...Object.keys(fields.columns ?? {})].find((name) => !names.includes(name));
  if (missing) {
    const has = columns.length > 0 ? `It has ${quoted(columns.slice(0, 30))}.` : "It is empty.";
    throw badItems(`${place} has no value for {{${missing}}}. ${has} Add that column, or give it in vars.`);
  }
  const secret = names.find((name) => Object.hasOwn(fields.secrets ?? {}, name));
  if (secret) throw badItems(`${place} has "${secret}", which is also a secret's name. Rename one of them.`);
  if (names.some((name) => !name || name.length > MAX_NAME_LENGTH)) {
    throw badItems(`${place} has a column whose name is empty or over ${MAX_NAME_LENGTH} characters.`);
  }
}

function checkUrl(place: string, vars: Vars, fields: JobFields): void {
  if (!fields.url?.includes("{{")) return;
  const url = substituteInUrl(fields.url, (name) => (vars[name] ?? fields.vars?.[name])?.toString());
  if (!isHttpUrl(url)) throw badItems(`${place} makes url "${url.slice(0, 200)}", which is no http(s) address.`);
}

/** Gives the items' columns the names that the work uses, and refuses the job if any item could not run. */
export function fitItems(items: SourceItem[], needs: Needs, fields: JobFields): SourceItem[] {
  if (items.length === 0) throw badItems("The file has no items. It needs a header, and at least one row below it.");
  if (items.length > MAX_ITEMS)
    throw badItems(`A job takes ${MAX_ITEMS} items at most, and these are ${items.length}.`);
  const namings = new Map<string, string[]>();
  const fitted = items.map((item) => {
    const shape = JSON.stringify(Object.keys(item.vars));
    const names = namings.get(shape) ?? varsFor(item, needs, fields);
    if (!namings.has(shape)) checkNames(item, names, needs, fields);
    namings.set(shape, names);
    const vars = Object.fromEntries(Object.values(item.vars).map((value, at) => [names[at], value]));
    checkUrl(item.place, vars, fields);
    return { ...item, vars };
  });
  if (fields.dateOrder) checkDateOrder(fitted, fields.dateOrder);
  return fitted;
}

import { invalid } from "../base/errors.ts";
import { allVars, namesIn, stringsIn } from "../base/templates.ts";
import type { RunRequest } from "../contract/runs.ts";

const MOST_CHARACTERS = 20_000_000;

/** A long var that stands in a request many times would fill the memory once it is filled in. */
export function checkExpansion({ task, url, actions, confirm, signIn, vars, secrets = {} }: RunRequest): void {
  const values = allVars(vars);
  const lengthOf = (name: string): number => (values.get(name) ?? secrets[name]?.value ?? "").length;
  const names = stringsIn([task, url, actions, confirm, signIn]).flatMap(namesIn);
  if (names.reduce((sum, name) => sum + lengthOf(name), 0) <= MOST_CHARACTERS) return;
  throw invalid(
    "vars",
    "Filled in wherever they stand, they come to more than 20,000,000 characters. Use shorter ones.",
  );
}

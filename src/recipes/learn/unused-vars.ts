import { namesIn } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { mentions, namesUsed } from "../names-used.ts";
import { affinity, truthOf } from "../words.ts";
import type { Analysis, Draft } from "./lesson.ts";

/** The affinity of a label that holds all the words of a var's name. */
const CLEAR_AFFINITY = 0.9;

type Field = PageFacts["fields"][number];

/** The step that would have set a field, had the field not held the var's value already. */
function stepFor({ name, value, role }: Field, varName: string, wanted: string): RecipeStep | undefined {
  const target = { name, role, exact: true };
  const placeholder = `{{${varName}}}`;
  if (role === "radio" && value === "checked" && same(name, wanted) && truthOf(wanted) === undefined) {
    return { action: { type: "check", target: { ...target, name: placeholder }, checked: true } };
  }
  if (affinity(varName, name) < CLEAR_AFFINITY) return undefined;
  if (role === "checkbox" && truthOf(wanted) === (value === "checked")) {
    return { action: { type: "check", target, checked: value === "checked" }, checkedIf: varName };
  }
  if (role === "select" && same(value, wanted)) return { action: { type: "select", target, option: placeholder } };
  return role === "textbox" && value === wanted ? { action: { type: "fill", target, value: placeholder } } : undefined;
}

/**
 * Adds a step for each unused var whose value a field already held, such as a "no" for an unticked
 * box: the next run's value may differ. Exactly one field must fit the var.
 */
export function withFieldsLeftAlone(analysis: Analysis, drafts: Draft[], used: Set<string>): Draft[] {
  const touched = new Set(drafts.map(({ seen }) => seen?.outcome.target?.name));
  const all = [...drafts];
  for (const name of analysis.varNames) {
    const wanted = analysis.vars.get(name) ?? "";
    if (used.has(name) || Object.hasOwn(analysis.assumes, name) || wanted.trim() === "") continue;
    const [found, another] = all.flatMap(({ seen }, at) => {
      const fields = seen?.writes ? (seen.before?.fields ?? []).filter((field) => !touched.has(field.name)) : [];
      return fields.flatMap((field) => stepFor(field, name, wanted) ?? []).map((step) => ({ step, at }));
    });
    if (!found || another) continue;
    all.splice(found.at, 0, { step: found.step });
    used.add(name);
  }
  return all;
}

/**
 * Ties the recipe to the values of unused vars that may have mattered: a yes or no may have left a
 * box alone, and a var that equals a used one may be the one that was meant.
 */
export function assumeUnused({ vars, varNames, assumes, task }: Analysis, used: Set<string>, drafts: Draft[]): void {
  const isChoice = ({ role }: Field): boolean => /^(?:checkbox|radio|switch|select)$/.test(role);
  const followingVars = new Set(
    drafts.flatMap(({ step, seen }) => (namesUsed({ steps: [step] }).size > 0 ? seen?.outcome.target?.name : [])),
  );
  const hasOpenChoice = drafts.some(({ seen }) =>
    seen?.before?.fields.some((field) => isChoice(field) && !followingVars.has(field.name)),
  );
  for (const name of varNames) {
    const value = vars.get(name) ?? "";
    if (used.has(name) || Object.hasOwn(assumes, name) || value.trim() === "") continue;
    const twin = [...used].find((other) => varNames.includes(other) && same(vars.get(other) ?? "", value));
    const truth = hasOpenChoice || mentions({ task }, name) ? truthOf(value) : undefined;
    if (truth !== undefined) assumes[name] = truth ? "yes" : "no";
    else if (twin && namesIn(task).includes(name)) assumes[name] = `{{${twin}}}`;
  }
}

/** Leaves a choice to a model if an unused var may have made it, as "weiblich" picks "Female". */
export function doubtChoices(analysis: Analysis, { step, seen }: Draft, unused: string[]): RecipeStep {
  const { role = "", name = "" } = seen?.outcome.target ?? {};
  const isOpen = /^(?:radio|option)$/.test(role) && step.action && namesUsed({ steps: [step] }).size === 0;
  const isCategory = (each: string): boolean =>
    /^\p{L}{1,20}$/u.test(analysis.vars.get(each)?.trim() ?? "") || mentions(analysis, each);
  if (!seen || !isOpen || analysis.wording.names(name) || !unused.some(isCategory)) return step;
  return { judged: { type: seen.action.type, role, why: "A var may have decided it in a way that cannot be seen." } };
}

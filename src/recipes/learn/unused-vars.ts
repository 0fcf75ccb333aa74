import { namesIn } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { mentions, namesUsed } from "../match.ts";
import { affinity, truthOf } from "../words.ts";
import type { Draft, Study } from "./lesson.ts";

/** The label holds all the words of the var's name. */
const CLEAR_AFFINITY = 0.9;

type Field = PageFacts["fields"][number];

/** The step that would have set a field, had it not been as the var wants already. */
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

/** A model does nothing for a "no", or for a form's default. The field is the var's if it is the only one that fits. */
export function withFieldsLeftAlone(study: Study, drafts: Draft[], used: Set<string>): Draft[] {
  const touched = new Set(drafts.map(({ seen }) => seen?.outcome.target?.name));
  const all = [...drafts];
  for (const name of study.varNames) {
    const wanted = study.vars.get(name) ?? "";
    if (used.has(name) || Object.hasOwn(study.assumes, name) || wanted.trim() === "") continue;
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

/** A yes or no may have left a box as it was, and a copy of another var may have been the one that was meant. */
export function assumeUnused({ vars, varNames, assumes, task }: Study, used: Set<string>, drafts: Draft[]): void {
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

/** A choice that the task does not name may have been made for a var that seems unused, as "Female" for "weiblich". */
export function doubtChoices(study: Study, { step, seen }: Draft, unused: string[]): RecipeStep {
  const { role = "", name = "" } = seen?.outcome.target ?? {};
  const isOpen = /^(?:radio|option)$/.test(role) && step.action && namesUsed({ steps: [step] }).size === 0;
  const isCategory = (each: string): boolean =>
    /^\p{L}{1,20}$/u.test(study.vars.get(each)?.trim() ?? "") || mentions(study, each);
  if (!seen || !isOpen || study.wording.names(name) || !unused.some(isCategory)) return step;
  return { judged: { type: seen.action.type, role, why: "A var may have decided it in a way that cannot be seen." } };
}

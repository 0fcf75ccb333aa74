import type { PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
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

/** A yes or no, or a copy of another var, may have steered the run unseen: the recipe holds while it stays so. */
export function assumeUnused({ vars, varNames, assumes }: Study, used: Set<string>): void {
  for (const name of varNames) {
    const value = vars.get(name) ?? "";
    if (used.has(name) || Object.hasOwn(assumes, name) || value.trim() === "") continue;
    const twin = [...used].find((other) => same(vars.get(other) ?? "", value));
    const truth = truthOf(value);
    if (truth !== undefined) assumes[name] = truth ? "yes" : "no";
    else if (twin) assumes[name] = `{{${twin}}}`;
  }
}

/** While some var's part is unknown, any radio or box that the task does not name may have been its doing. */
export function doubtChoices(study: Study, { step, seen }: Draft): RecipeStep {
  const { role = "", name = "" } = seen?.outcome.target ?? {};
  const isOpen =
    /^(?:radio|checkbox|option)$/.test(role) &&
    step.action &&
    !step.checkedIf &&
    !JSON.stringify(step.action).includes("{{");
  if (!seen || !isOpen || study.wording.names(name)) return step;
  return { judged: { type: seen.action.type, role, why: "A var may have decided it in a way that cannot be seen." } };
}

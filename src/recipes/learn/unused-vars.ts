import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../patterns.ts";
import { affinity, truthOf } from "../words.ts";
import type { Draft, Study } from "./lesson.ts";

const UNTICKED = /\[\w*e\d+ checkbox "([^"\\{]+)"(?![^\]]*\bchecked\b)[^\]]*\]/g;

/** A model does nothing for a "no". The box that it left alone is the one that the var names, if just one is. */
export function withBoxesLeftAlone(study: Study, drafts: Draft[], used: Set<string>): Draft[] {
  const boxes = new Set(
    study.snapshots.flatMap((snapshot) => [...snapshot.matchAll(UNTICKED)].map(([, name = ""]) => name)),
  );
  const touched = new Set(drafts.map(({ seen }) => seen?.outcome.target?.name));
  const all = [...drafts];
  for (const [name, value] of study.vars) {
    if (used.has(name) || value.trim() === "" || truthOf(value) !== false) continue;
    const at = all.findLastIndex(
      ({ seen }) => seen?.writes && seen.before?.fields.some((field) => affinity(name, field.name) > 0),
    );
    const [field, another] =
      all[at]?.seen?.before?.fields.filter((each) => affinity(name, each.name) > 0 && !touched.has(each.name)) ?? [];
    if (!field || another || field.value !== "" || !boxes.has(field.name) || affinity(name, field.name) < 0.9) continue;
    const target = { name: field.name, role: "checkbox", exact: true };
    all.splice(at, 0, { step: { action: { type: "check", target, checked: false }, checkedIf: name } });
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

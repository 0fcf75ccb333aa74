import { namesIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { type Target, targetSchema } from "../../contract/actions.ts";
import { same } from "../../text/normalize.ts";
import { layoutOf, withoutMark } from "../anchors.ts";
import { literalOf, type Values } from "../patterns.ts";
import { isStable } from "../vet.ts";
import { truthOf } from "../words.ts";
import { type Aim, byName, hasOwnName, varsWhere } from "./aim.ts";
import { suits, typedBy } from "./bind.ts";
import { aroundVars, generalize, slotsOf, withoutBraces, withSlots, withVarsNamed } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";
import { aimInRow } from "./rows.ts";

/** An amount or a count at the end of a name: "Pay €41.20", "Inbox (3)". */
const TRAILING_DATA = /\s*(?:\(\d+\)|[\p{Sc}]\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc})$/u;

/** Vars that no field took, and that could name something. */
const spareVars = (study: Study): Values =>
  varsWhere(study, (name, value) => !study.claimed.has(name) && truthOf(value) === undefined);

/** Vars that were typed before, in a name that came up only afterwards, as a search's hit does. */
function soughtVars(study: Study, seen: SeenStep, { name, role }: TargetFacts): Values {
  const earlier = study.steps.slice(0, study.steps.indexOf(seen));
  const wasSought = (each: string, value: string): boolean => {
    const typing = earlier.find((step) => typedBy(step) === value || typedBy(step) === `{{${each}}}`);
    return typing !== undefined && value.length > 2 && !typing.before?.text.includes(name);
  };
  return varsWhere(study, (each, value) => role !== "button" && wasSought(each, value));
}

/** The target's name, with the var that picks it, such as a radio's. Undefined if none does. */
function pickedName(study: Study, seen: SeenStep, facts: TargetFacts, written: string): string | undefined {
  const mentioned = varsWhere(study, (name) => namesIn(written).includes(name));
  const vars =
    mentioned.size > 0 || typedBy(seen) !== undefined
      ? mentioned
      : new Map([...spareVars(study), ...soughtVars(study, seen, facts)]);
  const name = withVarsNamed(study, facts.name, vars);
  return name === facts.name ? undefined : name;
}

/** A name that is partly data is sought by its other part, and then held to a pattern. */
function namedTarget(facts: TargetFacts, picked: string | undefined): { target: Target; pattern?: string } {
  const partly = (name: string, pattern: string) => ({ target: { ...byName(facts, name), exact: false }, pattern });
  const rest = literalOf(picked ?? "");
  if (picked && /\p{L}/u.test(rest) && (/^(?:radio|option)$/.test(facts.role) || /\d|^ ?[-–—(:,]/.test(rest.trim())))
    return partly(`{{${namesIn(picked)[0]}}}`, aroundVars(picked));
  const start = facts.name.replace(TRAILING_DATA, "");
  if (!picked && start && start !== facts.name) return partly(start, generalize(facts.name, new Map()));
  return { target: byName(facts, picked ?? facts.name) };
}

/** The line that a `near` with a var stands for, so that a longer value is not taken for it. */
function lineNear({ before }: SeenStep, vars: Values): string[] | undefined {
  const { lines, tables } = layoutOf(before ?? { text: "", fields: [] });
  const named = [...lines.map(withoutMark), ...tables.flat(2)].map((text) =>
    withSlots(withoutBraces(text), slotsOf(vars)),
  );
  const [shortest] = named
    .filter((text) => namesIn(text).some((name) => vars.has(name)))
    .sort((a, b) => a.length - b.length);
  return shortest === undefined ? undefined : [aroundVars(shortest)];
}

function aimByName(study: Study, seen: SeenStep, facts: TargetFacts, chosenBy: string | undefined): Aim {
  const written = targetSchema.safeParse(seen.action.target).data ?? {};
  const { name = "", near = "" } = written;
  const picked = chosenBy === undefined ? pickedName(study, seen, facts, name) : `{{${chosenBy}}}`;
  const { target, pattern } = namedTarget(facts, picked);
  const nearVars = varsWhere(
    study,
    (each, value) => namesIn(near).includes(each) || (near !== "" && !study.claimed.has(each) && same(value, near)),
  );
  if (nearVars.size > 0) {
    return {
      targets: [{ ...target, near: withVarsNamed(study, near, nearVars) }],
      expect: { name: pattern, row: lineNear(seen, nearVars) },
    };
  }

  const targets: Target[] = facts.locators
    .filter((locator) => locator.name)
    .map((locator) => ({
      ...target,
      class: locator.class,
      near: locator.near && withVarsNamed(study, locator.near, spareVars(study)),
    }));
  // The model's own way is the last resort, and the only one where a var stands for a name that it does not spell.
  const isOwnWay = name !== "" && written.ref === undefined && written.nth === undefined;
  if (isOwnWay && !picked && namesIn(name).length > 0) return { targets: [written] };
  if (isOwnWay && targets.length === 0) targets.push(picked ? { ...target, near: written.near } : written);
  if (!picked && facts.field && (isStable(facts.field) || targets.length === 0))
    targets.push({ field: facts.field, role: facts.role });
  return targets.length > 0
    ? { targets, expect: { name: pattern } }
    : { why: "Only its position tells its target from others." };
}

/** A form that is laid out as a table has rows too, but they are not records. */
function isFormField(study: Study, seen: SeenStep, facts: TargetFacts): boolean {
  const isInRow = (step: SeenStep): boolean => typedBy(step) !== undefined && step.outcome.target?.row !== undefined;
  const namesVar = slotsOf(study.vars).some(([value]) => facts.row?.texts.some((text) => same(text, value)));
  const isAskedFor = [...study.vars.keys()].some((name) => suits(study, name, facts.name) > 0);
  const isOneOfMany = study.steps.filter(isInRow).length > 2 && !study.wording.selects;
  return isInRow(seen) && hasOwnName(facts) && !namesVar && (isAskedFor || isOneOfMany);
}

/** `chosenBy` is the var whose value is the target's name. */
export function aimOf(study: Study, seen: SeenStep, facts: TargetFacts, chosenBy: string | undefined): Aim {
  if (JSON.stringify([facts.name, facts.row, facts.locators]).includes("{{"))
    return { why: "Its target holds a secret or braces." };
  const inRow = facts.row && !isFormField(study, seen, facts) ? aimInRow(study, seen, facts, facts.row) : undefined;
  return inRow ?? aimByName(study, seen, facts, chosenBy);
}

import { namesIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { type Target, targetSchema } from "../../contract/actions.ts";
import { same } from "../../text/normalize.ts";
import { layoutOf, withoutMark } from "../anchors.ts";
import { literalOf, type Values } from "../patterns.ts";
import { isStable } from "../target-checks.ts";
import { truthOf } from "../words.ts";
import { labelAffinity, typedBy } from "./bind.ts";
import { aroundVars, generalize, slotsOf, withoutBraces, withSlots, withVarsNamed } from "./generalize.ts";
import type { Analysis, SeenStep } from "./lesson.ts";
import { targetingInRow } from "./rows.ts";
import { byName, hasOwnName, type Targeting, varsWhere } from "./targeting.ts";

/** An amount or a count at the end of a name: "Pay €41.20", "Inbox (3)". */
const TRAILING_DATA = /\s*(?:\(\d+\)|[\p{Sc}]\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc})$/u;

/** Vars that no field took, and that could name something. */
const spareVars = (analysis: Analysis): Values =>
  varsWhere(analysis, (name, value) => !analysis.claimed.has(name) && truthOf(value) === undefined);

/** Vars that were typed before the target's name was on the page, as with a search's hit. */
function soughtVars(analysis: Analysis, seen: SeenStep, { name, role }: TargetFacts): Values {
  const earlier = analysis.steps.slice(0, analysis.steps.indexOf(seen));
  const wasSought = (each: string, value: string): boolean => {
    const typing = earlier.find((step) => typedBy(step) === value || typedBy(step) === `{{${each}}}`);
    return typing !== undefined && value.length > 2 && !typing.before?.text.includes(name);
  };
  return varsWhere(analysis, (each, value) => role !== "button" && wasSought(each, value));
}

/** The target's name with vars in place of their values. Undefined if it holds none. */
function pickedName(analysis: Analysis, seen: SeenStep, facts: TargetFacts, written: string): string | undefined {
  const mentioned = varsWhere(analysis, (name) => namesIn(written).includes(name));
  const vars =
    mentioned.size > 0 || typedBy(seen) !== undefined
      ? mentioned
      : new Map([...spareVars(analysis), ...soughtVars(analysis, seen, facts)]);
  const name = withVarsNamed(analysis, facts.name, vars);
  return name === facts.name ? undefined : name;
}

/** A target by name. "Inbox (3)" is sought as "Inbox", and then checked against a pattern. */
function namedTarget(facts: TargetFacts, picked: string | undefined): { target: Target; pattern?: string } {
  const partly = (name: string, pattern: string) => ({ target: { ...byName(facts, name), exact: false }, pattern });
  const rest = literalOf(picked ?? "");
  const hasDetail = /^(?:radio|option)$/.test(facts.role) || /\d|^ ?[-–—(:,]/.test(rest.trim());
  if (picked && /\p{L}/u.test(rest) && hasDetail) return partly(`{{${namesIn(picked)[0]}}}`, aroundVars(picked));
  const start = facts.name.replace(TRAILING_DATA, "");
  if (!picked && start && start !== facts.name) return partly(start, generalize(facts.name, new Map()));
  return { target: byName(facts, picked ?? facts.name) };
}

/** A pattern for the line that `near` means, so that INV-7 is not found in INV-7-B on replay. */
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

function targetingByName(
  analysis: Analysis,
  seen: SeenStep,
  facts: TargetFacts,
  chosenBy: string | undefined,
): Targeting {
  const written = targetSchema.safeParse(seen.action.target).data ?? {};
  const { name = "", near = "" } = written;
  const picked = chosenBy === undefined ? pickedName(analysis, seen, facts, name) : `{{${chosenBy}}}`;
  const { target, pattern } = namedTarget(facts, picked);
  const nearVars = varsWhere(
    analysis,
    (each, value) => namesIn(near).includes(each) || (near !== "" && !analysis.claimed.has(each) && same(value, near)),
  );
  if (nearVars.size > 0) {
    return {
      targets: [{ ...target, near: withVarsNamed(analysis, near, nearVars) }],
      expect: { name: pattern, row: lineNear(seen, nearVars) },
    };
  }

  const targets: Target[] = facts.locators
    .filter((locator) => locator.name)
    .map((locator) => ({
      ...target,
      class: locator.class,
      near: locator.near && withVarsNamed(analysis, locator.near, spareVars(analysis)),
    }));
  // The target as the model wrote it is the last resort. It is the only one if it has a var whose
  // value is not in the control's name.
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
function isFormField(analysis: Analysis, seen: SeenStep, facts: TargetFacts): boolean {
  const isInRow = (step: SeenStep): boolean => typedBy(step) !== undefined && step.outcome.target?.row !== undefined;
  const namesVar = slotsOf(analysis.vars).some(([value]) => facts.row?.texts.some((text) => same(text, value)));
  const isAskedFor = [...analysis.vars.keys()].some((name) => labelAffinity(analysis, name, facts.name) > 0);
  const isOneOfMany = analysis.steps.filter(isInRow).length > 2 && !analysis.wording.selects;
  return isInRow(seen) && hasOwnName(facts) && !namesVar && (isAskedFor || isOneOfMany);
}

/** How a replay finds a step's target. `chosenBy` is the var whose value is the target's name. */
export function targetingOf(
  analysis: Analysis,
  seen: SeenStep,
  facts: TargetFacts,
  chosenBy: string | undefined,
): Targeting {
  if (JSON.stringify([facts.name, facts.row, facts.locators]).includes("{{"))
    return { why: "Its target holds a secret or braces." };
  const inRow =
    facts.row && !isFormField(analysis, seen, facts) ? targetingInRow(analysis, seen, facts, facts.row) : undefined;
  return inRow ?? targetingByName(analysis, seen, facts, chosenBy);
}

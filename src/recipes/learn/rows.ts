import { namesIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import type { Anchor } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { columnsWith, isHeading, type Layout, layoutOf, readAnchors } from "../anchors.ts";
import { ANY, literalOf, VALUE, type Values } from "../patterns.ts";
import { isStable, onlySends } from "../vet.ts";
import { wordsOf } from "../words.ts";
import { type Aim, byName, hasOwnName, varsWhere } from "./aim.ts";
import { typedBy } from "./bind.ts";
import { aroundVars, withVarsNamed } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";

const UNNAMED = { why: "It picks among rows that neither the task nor a var names." };
const MAX_NEAR = 2;

/** A var that is typed later, such as a quantity, may equal a cell by chance. */
function namingVars(study: Study, seen: SeenStep): Values {
  const later = study.steps.slice(study.steps.indexOf(seen)).map(typedBy);
  return varsWhere(
    study,
    (name, value) => value.length > 3 || !(later.includes(value) || later.includes(`{{${name}}}`)),
  );
}

function isUsedLater({ steps, vars }: Study, seen: SeenStep, pattern: string): boolean {
  const later = steps.slice(steps.indexOf(seen) + 1).map((step) => typedBy(step) ?? step.outcome.target?.name ?? "");
  return namesIn(pattern).some((name) =>
    later.some((text) => text === `{{${name}}}` || same(text, vars.get(name) ?? "")),
  );
}

/** The column that holds a control's name, where that name is data. */
function nameColumn(layout: Layout, name: string, row: string, vars: Values): Anchor | undefined {
  const anchors = layout.tables.flatMap(([head = []]) => head.map((column) => ({ row, column, text: VALUE })));
  return anchors.find((anchor) => readAnchors([anchor], layout, vars) === name);
}

function isMenuItem({ wording }: Study, { name, row }: TargetFacts): boolean {
  const isNamed = onlySends(name) || wording.names(name) || !wordsOf(name).isDisjointFrom(wordsOf(wording.text));
  return row?.texts.length === 1 && !/\d/.test(name) && !wording.selects && isNamed;
}

/**
 * Whether a control among like others is a fixture of the site, such as a menu's link or a dialog's button, and not one
 * of its records. That can be told only where the brief says that the task does not choose.
 */
function isFixture(study: Study, seen: SeenStep, { name, role, row, inDialog }: TargetFacts): boolean {
  const { brief, wording, steps } = study;
  if (!brief || wording.selects || wording.quantifies) return false;
  if (wording.names(name) || typedBy(seen) !== undefined) return true;
  const typing = steps
    .slice(0, steps.indexOf(seen))
    .findLast((step) => step.traits.enters && step.action.type !== "check");
  const isFound =
    typing !== undefined &&
    !typing.before?.text.includes(name) &&
    /^(?:link|option|clickable|text|radio|checkbox)$/.test(role);
  const isInTask = !wordsOf(name).isDisjointFrom(wordsOf(wording.text));
  if (/\d/.test(name) || (isFound && !isInTask && row?.texts.length !== 1)) return false;
  const isChoice = /^(?:option|radio|checkbox)$/.test(role);
  const isBare = (row?.texts.length ?? 0) <= 1 || /^(?:button|tab|menuitem)$/.test(role) || inDialog === true;
  return isInTask || (isBare && !isChoice && !(isFound && typing?.outcome.target?.isSearch));
}

/** A row is found again by what the task or a var says of it. Any other was the model's choice. Undefined if it is no record. */
export function aimInRow(
  study: Study,
  seen: SeenStep,
  facts: TargetFacts,
  { texts, count }: NonNullable<TargetFacts["row"]>,
): Aim | undefined {
  const { wording } = study;
  const isPicked =
    study.picked !== undefined && texts.some((text) => same(text, study.vars.get(study.picked ?? "") ?? ""));
  if (wording.compares && !isPicked && (facts.role !== "button" || !hasOwnName(facts)) && !wording.names(facts.name))
    return UNNAMED;
  const vars = namingVars(study, seen);
  const name = withVarsNamed(study, facts.name, vars);
  const isUnique = hasOwnName(facts);
  const isLabel = (text: string): boolean => text === facts.name && (facts.role === "button" || !isUnique);
  const keys = texts
    .map((text) => ({ text, pattern: withVarsNamed(study, text, vars) }))
    .filter(({ text, pattern }) => !isLabel(text) && (pattern !== text || wording.names(text)))
    .sort((a, b) => Number(b.pattern !== b.text) - Number(a.pattern !== a.text));

  const lines = seen.before?.text.split("\n").filter((line) => !isHeading(line)) ?? [];
  const isOnce = (value: string): boolean => lines.filter((line) => placesOf(line, value).length > 0).length <= 1;
  const identifying = keys.filter(({ text, pattern }) => {
    const values = namesIn(pattern).map((each) => vars.get(each) ?? "");
    const isWhole = values.length === 0 || !/\p{L}/u.test(literalOf(pattern));
    const isLocator = facts.locators.some((locator) => (locator.near ?? locator.name) === text);
    return count === 1 || (isWhole ? isLocator || isOnce(text) : values.some(isOnce));
  });
  const [key] = identifying;
  if (!key) {
    const isPlain = isMenuItem(study, facts) || (count === 1 && facts.role === "button" && name === facts.name);
    const hasOwnId = facts.field !== undefined && isStable(facts.field);
    if ((isUnique || hasOwnId) && isFixture(study, seen, facts)) return undefined;
    return isPlain && isUnique
      ? { targets: [byName(facts, name)], expect: count === 1 ? { onlyRow: true } : {} }
      : UNNAMED;
  }

  const patternOf = ({ text, pattern }: typeof key): string => (pattern === text ? text : aroundVars(pattern));
  const phraseOf = (each: typeof key): string =>
    patternOf(each).includes(ANY) ? `{{${namesIn(each.pattern)[0]}}}` : each.pattern;
  const isPartial = patternOf(key).includes(ANY);
  const layout = layoutOf(seen.before ?? { text: "", fields: [] });
  const [[rowColumn] = [], another] = columnsWith(patternOf(key), layout, vars);
  // A var that is entered later may be a word of this row by chance, as "Consult" is of "Skin consult".
  const isChance = (each: typeof key): boolean =>
    each !== key && !isPartial && patternOf(each).includes(ANY) && isUsedLater(study, seen, each.pattern);
  const row = [key, ...keys.filter((each) => each !== key && !isChance(each))].map(patternOf);
  const expect = {
    row,
    rowColumn: another || key.pattern === key.text || /\d/.test(rowColumn ?? "") ? undefined : rowColumn,
    ...(count === 1 && isPartial && { onlyRow: true }),
  };
  const own = identifying.find(({ text }) => text === facts.name);
  if (own) return { targets: [{ ...byName(facts, phraseOf(own)), exact: !patternOf(own).includes(ANY) }], expect };

  const followsKey = namesIn(name).some((each) => namesIn(key.pattern).includes(each));
  const mayBeData = isUnique && facts.role !== "button" && !followsKey && !wording.names(facts.name);
  const nameFrom =
    mayBeData && key.pattern !== key.text ? nameColumn(layout, facts.name, patternOf(key), vars) : undefined;
  if (mayBeData && !nameFrom && key.pattern !== key.text && texts[0] === name) return UNNAMED;
  const targets = identifying
    .filter((each) => !isChance(each))
    .slice(0, MAX_NEAR)
    .map((each) => ({ ...byName(facts, nameFrom ? VALUE : name), near: phraseOf(each) }));
  // Text that merely stands beside a control of its own name may not find it; the row is checked all the same.
  const plain = isUnique && key.pattern === key.text ? [byName(facts, name)] : [];
  return { targets: [...plain, ...targets], expect, nameFrom };
}

import { namesIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import type { Anchor } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { columnsWith, isHeading, type Layout, layoutOf, readAnchors } from "../anchors.ts";
import { ANY, literalOf, VALUE, type Values } from "../patterns.ts";
import { isStable, onlySends } from "../target-checks.ts";
import { wordsOf } from "../words.ts";
import { typedBy } from "./bind.ts";
import { aroundVars, withVarsNamed } from "./generalize.ts";
import type { Analysis, SeenStep } from "./lesson.ts";
import { byName, hasOwnName, type Targeting, varsWhere } from "./targeting.ts";

const UNNAMED = { why: "It picks among rows that neither the task nor a var names." };
const MAX_NEAR = 2;

/** The vars that may name a row. A short one that is typed later may equal a cell by chance. */
function namingVars(analysis: Analysis, seen: SeenStep): Values {
  const later = analysis.steps.slice(analysis.steps.indexOf(seen)).map(typedBy);
  return varsWhere(
    analysis,
    (name, value) => value.length > 3 || !(later.includes(value) || later.includes(`{{${name}}}`)),
  );
}

function isUsedLater({ steps, vars }: Analysis, seen: SeenStep, pattern: string): boolean {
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

function isMenuItem({ wording }: Analysis, { name, row }: TargetFacts): boolean {
  const isNamed = onlySends(name) || wording.names(name) || !wordsOf(name).isDisjointFrom(wordsOf(wording.text));
  return row?.texts.length === 1 && !/\d/.test(name) && !wording.selects && isNamed;
}

/**
 * Whether a control in a row is part of the site, such as a menu's link or a dialog's button, and
 * not a record. That can be told only if the brief says that the task does not choose.
 */
function isFixture(analysis: Analysis, seen: SeenStep, { name, role, row, inDialog }: TargetFacts): boolean {
  const { brief, wording, steps } = analysis;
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

/** A text of a row, and that text with vars in place of their values. */
interface RowKey {
  text: string;
  pattern: string;
}

const hasVar = ({ text, pattern }: RowKey): boolean => pattern !== text;
const patternOf = (key: RowKey): string => (hasVar(key) ? aroundVars(key.pattern) : key.text);
/** The text to search for: the var alone, if the words around it vary. */
const phraseOf = (key: RowKey): string =>
  patternOf(key).includes(ANY) ? `{{${namesIn(key.pattern)[0]}}}` : key.pattern;

/** The row's texts that a var or the task names, those with a var first. */
function rowKeysOf(analysis: Analysis, facts: TargetFacts, texts: string[], vars: Values): RowKey[] {
  const isLabel = (text: string): boolean => text === facts.name && (facts.role === "button" || !hasOwnName(facts));
  return texts
    .map((text) => ({ text, pattern: withVarsNamed(analysis, text, vars) }))
    .filter((key) => !isLabel(key.text) && (hasVar(key) || analysis.wording.names(key.text)))
    .sort((a, b) => Number(hasVar(b)) - Number(hasVar(a)));
}

/** Whether a key tells its row from the page's other rows. */
function isIdentifying({ text, pattern }: RowKey, seen: SeenStep, facts: TargetFacts, vars: Values): boolean {
  const lines = seen.before?.text.split("\n").filter((line) => !isHeading(line)) ?? [];
  const isOnce = (value: string): boolean => lines.filter((line) => placesOf(line, value).length > 0).length <= 1;
  const values = namesIn(pattern).map((each) => vars.get(each) ?? "");
  const isWhole = values.length === 0 || !/\p{L}/u.test(literalOf(pattern));
  const isLocator = facts.locators.some((locator) => (locator.near ?? locator.name) === text);
  return isWhole ? isLocator || isOnce(text) : values.some(isOnce);
}

/**
 * How to find a control in a row again, by what the task or a var says of the row. A row that
 * neither names was the model's choice. Undefined if the row is not a record.
 */
export function targetingInRow(
  analysis: Analysis,
  seen: SeenStep,
  facts: TargetFacts,
  { texts, count }: NonNullable<TargetFacts["row"]>,
): Targeting | undefined {
  const { wording } = analysis;
  const isPicked =
    analysis.picked !== undefined && texts.some((text) => same(text, analysis.vars.get(analysis.picked ?? "") ?? ""));
  const isUnique = hasOwnName(facts);
  const isFixedControl = (facts.role === "button" && isUnique) || wording.names(facts.name);
  if (wording.compares && !isPicked && !isFixedControl) return UNNAMED;

  const vars = namingVars(analysis, seen);
  const name = withVarsNamed(analysis, facts.name, vars);
  const keys = rowKeysOf(analysis, facts, texts, vars);
  const identifying = keys.filter((key) => count === 1 || isIdentifying(key, seen, facts, vars));
  const [key] = identifying;
  if (!key) {
    const isPlain = isMenuItem(analysis, facts) || (count === 1 && facts.role === "button" && name === facts.name);
    const hasOwnId = facts.field !== undefined && isStable(facts.field);
    if ((isUnique || hasOwnId) && isFixture(analysis, seen, facts)) return undefined;
    if (!isPlain || !isUnique) return UNNAMED;
    return { targets: [byName(facts, name)], expect: count === 1 ? { onlyRow: true } : {} };
  }

  const isPartial = patternOf(key).includes(ANY);
  const layout = layoutOf(seen.before ?? { text: "", fields: [] });
  const [[rowColumn] = [], another] = columnsWith(patternOf(key), layout, vars);
  // A var that is entered later may be a word of this row by chance, as "Consult" is of "Skin consult".
  const isChance = (each: RowKey): boolean =>
    each !== key && !isPartial && patternOf(each).includes(ANY) && isUsedLater(analysis, seen, each.pattern);
  const row = [key, ...keys.filter((each) => each !== key && !isChance(each))].map(patternOf);
  const expect = {
    row,
    rowColumn: another || !hasVar(key) || /\d/.test(rowColumn ?? "") ? undefined : rowColumn,
    ...(count === 1 && isPartial && { onlyRow: true }),
  };
  const own = identifying.find(({ text }) => text === facts.name);
  if (own) return { targets: [{ ...byName(facts, phraseOf(own)), exact: !patternOf(own).includes(ANY) }], expect };

  const followsKey = namesIn(name).some((each) => namesIn(key.pattern).includes(each));
  const mayBeData = isUnique && facts.role !== "button" && !followsKey && !wording.names(facts.name);
  const nameFrom = mayBeData && hasVar(key) ? nameColumn(layout, facts.name, patternOf(key), vars) : undefined;
  if (mayBeData && !nameFrom && hasVar(key) && texts[0] === name) return UNNAMED;
  const targets = identifying
    .filter((each) => !isChance(each))
    .slice(0, MAX_NEAR)
    .map((each) => ({ ...byName(facts, nameFrom ? VALUE : name), near: phraseOf(each) }));
  // A uniquely named control is first sought without `near`, which may miss it. The row is still
  // checked.
  const plain = isUnique && !hasVar(key) ? [byName(facts, name)] : [];
  return { targets: [...plain, ...targets], expect, nameFrom };
}

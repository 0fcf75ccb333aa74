import { namesIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { type Target, targetSchema } from "../../contract/actions.ts";
import type { Anchor, RecipeStep } from "../../contract/recipes.ts";
import { isHeading, layoutOf, readAnchors } from "../anchors.ts";
import { ANY, literalOf, placesOf, same, VALUE, type Values } from "../patterns.ts";
import { wordsOf } from "../words.ts";
import { typedBy } from "./bind.ts";
import { aroundVars, generalize, withVarsNamed } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";

/** The ways to find a target again, best first, or why only a model can. */
export type Aim = ({ targets: Target[] } & Pick<RecipeStep, "expect" | "nameFrom">) | { why: string };

const UNNAMED = { why: "It picks among rows that neither the task nor a var names." };
const MAX_NEAR = 2;
/** Ids such as `input-3` and `:r1:` count places, and would find another field once one has moved. */
const GENERATED = /\d{2}|^\W|[-_:.[]\d|^(?:input|field|text|control|ctl|q|f)?\d$/i;
/** An amount or a count at the end of a name: "Pay €41.20", "Inbox (3)". */
const TRAILING_DATA = /\s*(?:\(\d+\)|[\p{Sc}]\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc})$/u;

export const isStable = (field: string | undefined): field is string => field !== undefined && !GENERATED.test(field);

const byName = ({ role }: TargetFacts, name: string): Target => ({
  name,
  ...(role !== "text" && { role }),
  exact: true,
});

const varsWhere = ({ vars }: Study, isWanted: (name: string, value: string) => boolean): Values =>
  new Map([...vars].filter(([name, value]) => isWanted(name, value)));

/** A var that is typed later, such as a quantity, may equal a cell by chance. */
function namingVars(study: Study, seen: SeenStep): Values {
  const later = study.steps.slice(study.steps.indexOf(seen)).map(typedBy);
  return varsWhere(
    study,
    (name, value) => value.length > 3 || !(later.includes(value) || later.includes(`{{${name}}}`)),
  );
}

/** The column that holds a control's name, where that name is data. */
function nameColumn(seen: SeenStep, name: string, row: string, vars: Values): Anchor | undefined {
  const layout = layoutOf(seen.before ?? { text: "", fields: [] });
  const anchors = layout.tables.flatMap(([head = []]) => head.map((column) => ({ row, column, text: VALUE })));
  return anchors.find((anchor) => readAnchors([anchor], layout, vars) === name);
}

function isMenuItem({ wording }: Study, { name, row }: TargetFacts): boolean {
  const isNamed = wording.names(name) || !wordsOf(name).isDisjointFrom(wordsOf(wording.text));
  return row?.texts.length === 1 && !/\d/.test(name) && !wording.selects && isNamed;
}

function aimInRow(
  study: Study,
  seen: SeenStep,
  facts: TargetFacts,
  { texts, count }: NonNullable<TargetFacts["row"]>,
): Aim {
  const { wording } = study;
  if (wording.compares) return UNNAMED;
  const vars = namingVars(study, seen);
  const name = withVarsNamed(study, facts.name, vars);
  const isUnique = facts.locators.some((locator) => locator.name && !locator.near);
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
    return isPlain && isUnique
      ? { targets: [byName(facts, name)], expect: count === 1 ? { onlyRow: true } : {} }
      : UNNAMED;
  }

  const patternOf = ({ text, pattern }: typeof key): string => (pattern === text ? text : aroundVars(pattern));
  const phraseOf = (each: typeof key): string =>
    patternOf(each).includes(ANY) ? `{{${namesIn(each.pattern)[0]}}}` : each.pattern;
  const isPartial = patternOf(key).includes(ANY);
  const expect = { row: keys.map(patternOf), ...(count === 1 && isPartial && { onlyRow: true }) };
  const own = identifying.find(({ text }) => text === facts.name);
  if (own) return { targets: [{ ...byName(facts, phraseOf(own)), exact: !patternOf(own).includes(ANY) }], expect };

  const mayBeData = isUnique && facts.role !== "button" && name === facts.name && !wording.names(name);
  const nameFrom = mayBeData && key.pattern !== key.text ? nameColumn(seen, name, patternOf(key), vars) : undefined;
  if (mayBeData && !nameFrom && key.pattern !== key.text && texts[0] === name) return UNNAMED;
  const targets = identifying
    .slice(0, MAX_NEAR)
    .map((each) => ({ ...byName(facts, nameFrom ? VALUE : name), near: phraseOf(each) }));
  return { targets, expect, nameFrom };
}

/** The name of a target that a var picks, such as a radio's. */
function pickedName(
  study: Study,
  seen: SeenStep,
  facts: TargetFacts,
  chosenBy: string | undefined,
): string | undefined {
  if (chosenBy !== undefined) return `{{${chosenBy}}}`;
  const written = targetSchema.safeParse(seen.action.target).data?.name ?? "";
  const isField = typedBy(seen) !== undefined;
  const vars = varsWhere(study, (name) => namesIn(written).includes(name) || !(isField || study.claimed.has(name)));
  const name = withVarsNamed(study, facts.name, vars);
  return name === facts.name ? undefined : name;
}

function aimByName(study: Study, seen: SeenStep, facts: TargetFacts, chosenBy: string | undefined): Aim {
  const written = targetSchema.safeParse(seen.action.target).data;
  const picked = pickedName(study, seen, facts, chosenBy);
  const whole = varsWhere(
    study,
    (name, value) => same(value, written?.near ?? "") || namesIn(written?.near ?? "").includes(name),
  );
  const writtenNear = written?.near && withVarsNamed(study, written.near, whole);
  const nears = facts.locators.flatMap(({ name, near }) => (name ? [near] : []));
  const unclaimed = varsWhere(study, (name) => !study.claimed.has(name));
  const contexts = writtenNear && (whole.size > 0 || nears.length === 0) ? [writtenNear] : nears;

  let target = byName(facts, picked ?? facts.name);
  let pattern: string | undefined;
  if (picked && /\p{L}/u.test(literalOf(picked)) && (facts.role === "radio" || /\d/.test(literalOf(picked)))) {
    [target, pattern] = [{ ...byName(facts, `{{${namesIn(picked)[0]}}}`), exact: false }, aroundVars(picked)];
  } else if (!picked && facts.name.replace(TRAILING_DATA, "") && TRAILING_DATA.test(facts.name)) {
    [target, pattern] = [
      { ...byName(facts, facts.name.replace(TRAILING_DATA, "")), exact: false },
      generalize(facts.name, new Map()),
    ];
  }
  const targets: Target[] = contexts.map((near) => ({
    ...target,
    ...(near && { near: withVarsNamed(study, near, unclaimed) }),
  }));
  if (!picked && whole.size === 0 && (isStable(facts.field) || (facts.field && targets.length === 0)))
    targets.push({ field: facts.field, role: facts.role });
  return targets.length > 0
    ? { targets, expect: { name: pattern } }
    : { why: "Only its position tells its target from others." };
}

/** `chosenBy` is the var whose value is the target's name. */
export function aimOf(study: Study, seen: SeenStep, facts: TargetFacts, chosenBy: string | undefined): Aim {
  if (JSON.stringify([facts.name, facts.row, facts.locators]).includes("{{"))
    return { why: "Its target holds a secret or braces." };
  return facts.row ? aimInRow(study, seen, facts, facts.row) : aimByName(study, seen, facts, chosenBy);
}

import { type Action, actionSchema } from "../../contract/actions.ts";
import { CHINESE } from "./chinese.ts";
import { ENGLISH } from "./english.ts";
import { type Instruction, MEANINGS, type MeaningName } from "./meanings.ts";
import { compile, matchesAt, type Pattern } from "./pattern.ts";
import { SLOT_READERS, type SlotValues } from "./slots.ts";
import { type Token, tokenize } from "./tokens.ts";

interface Rule {
  meaning: MeaningName;
  pattern: Pattern<SlotValues>;
  /** The rule without its verb, for `fill "A" with "1" and "B" with "2"`. */
  repeat?: { pattern: Pattern<SlotValues>; isPair: boolean };
}

/** Longer tasks go to the model. */
const MAX_TOKENS = 2000;
const MAX_SKIPPED = 16;
const LANGUAGES = [ENGLISH, CHINESE];
const MARKS = "\n|,|;|.|。|!|→|->|=>";
const JOINT = compile([MARKS, ...LANGUAGES.map(({ joints }) => joints)].join("|"));
const OPENER = compile(LANGUAGES.map(({ openers }) => openers).join("|"));
const ENDING = compile(`${MARKS}|please|thanks`);

const isMeaning = (name: string): name is MeaningName => name in MEANINGS;

function compileRule(meaning: MeaningName, source: string): Rule {
  const pattern = compile(source.replace("~", ""), SLOT_READERS);
  const rest = source.split("~")[1];
  if (!rest) return { meaning, pattern };
  return { meaning, pattern, repeat: { pattern: compile(rest, SLOT_READERS), isPair: /<(value|options)>/.test(rest) } };
}

const RULES = LANGUAGES.flatMap(({ rules }) =>
  Object.keys(rules)
    .filter(isMeaning)
    .flatMap((meaning) => rules[meaning].map((source) => compileRule(meaning, source))),
);

/** Every position that can be reached from `starts` by passing over any number of these patterns. */
function skipping(patterns: Pattern<unknown>[], tokens: Token[], starts: number[]): number[] {
  const reached = new Set(starts);
  for (const at of reached) {
    if (reached.size > MAX_SKIPPED) break;
    for (const pattern of patterns) for (const { end } of matchesAt(pattern, tokens, at)) reached.add(end);
  }
  return [...reached];
}

/** Whether the verb may be left out here. Not in "click Save and Close", nor in "… and pay with PayPal". */
function mayRepeat({ repeat }: Rule, tokens: Token[], previousEnd: number, at: number): boolean {
  if (!repeat) return false;
  const startsQuoted = tokens[tokens[at]?.key === "the" ? at + 1 : at]?.kind === "quote";
  if (startsQuoted)
    return repeat.isPair || tokens.slice(previousEnd - 2, previousEnd).some(({ kind }) => kind === "quote");
  const isSameSentence = tokens.slice(previousEnd, at).every(({ key }) => key === "," || key === "and");
  return repeat.isPair && isSameSentence && /^[\p{Lu}\d{]/u.test(tokens[at]?.text ?? "");
}

/** The ways to read the whole task. It stops at two, which is enough to know it is ambiguous. */
function readings(tokens: Token[]): Instruction[][] {
  const known = new Map<string, Instruction[][]>();

  function stepsAt(rule: Rule, pattern: Pattern<SlotValues>, at: number): Instruction[][] {
    return matchesAt(pattern, tokens, at).flatMap(({ end, slots }) => {
      const step = MEANINGS[rule.meaning](slots);
      return step ? after(rule, end).map((rest) => [step, ...rest]) : [];
    });
  }

  function from(at: number): Instruction[][] {
    return remembered(`${at}`, () => RULES.flatMap((rule) => stepsAt(rule, rule.pattern, at)));
  }

  function after(rule: Rule, end: number): Instruction[][] {
    return remembered(`${end} ${RULES.indexOf(rule)}`, () => {
      if (skipping([ENDING], tokens, [end]).includes(tokens.length)) return [[]];
      const joints = matchesAt(JOINT, tokens, end).map((joint) => joint.end);
      return skipping([JOINT, OPENER], tokens, joints).flatMap((at) => [
        ...from(at),
        ...(rule.repeat && mayRepeat(rule, tokens, end, at) ? stepsAt(rule, rule.repeat.pattern, at) : []),
      ]);
    });
  }

  function remembered(key: string, find: () => Instruction[][]): Instruction[][] {
    const found = known.get(key) ?? distinct(find());
    known.set(key, found);
    return found;
  }

  return distinct(skipping([JOINT, OPENER], tokens, [0]).flatMap(from));
}

function distinct(all: Instruction[][]): Instruction[][] {
  const [first] = all;
  const other = all.find((reading) => reading !== first && !Bun.deepEquals(reading, first));
  return [first, other].filter((reading) => reading !== undefined);
}

function toActions(steps: Instruction[]): Action[] | undefined {
  const actions: Action[] = [];
  for (const step of steps) {
    const previous = actions.at(-1);
    if (step.type !== "answer") actions.push({ ...step });
    else if (previous && !previous.dialog) previous.dialog = step.dialog;
    else return undefined;
  }
  // Through JSON, to drop the fields that a wording left undefined.
  return actionSchema.array().safeParse(JSON.parse(JSON.stringify(actions))).data;
}

/** The actions of a task that is made only of literal steps and has just one reading. `{{variables}}` stay as written. */
export function parseInstructions(task: string): Action[] | undefined {
  const tokens = tokenize(task);
  if (!tokens || tokens.length > MAX_TOKENS) return undefined;
  const [steps, otherReading] = readings(tokens);
  return steps && !otherReading ? toActions(steps) : undefined;
}

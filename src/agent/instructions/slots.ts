import type { ActionOf, Target } from "../../contract/actions.ts";
import { readKey } from "./keys.ts";
import type { SlotReader } from "./pattern.ts";
import { literalText, type Noun, quotedText, readOrdinal, readTarget, type TargetPhrase } from "./targets.ts";
import { spell, type Token } from "./tokens.ts";
import { unquotedName, unquotedValue } from "./unquoted.ts";

export interface SlotValues {
  target: Target;
  noun: Noun;
  to: Target;
  text: string;
  list: string[];
  url: string;
  key: string;
  index: number;
  ms: number;
  point: { x: number; y: number };
  points: SlotValues["point"][];
  modifiers: NonNullable<ActionOf<"click">["modifiers"]>;
}

const SITE_NAME =
  /^(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov|io|dev|app|co|info|test|example|cn|uk|de|fr|jp|eu|ca|au|nl))(?::\d+)?(?:[/?#]|$)/i;
const LOCAL_NAME = /^(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?(?:[/?#]|$)/i;
/** A variable is an address only if its name or a path says so: "open {{product}}" is a goal. */
const WHOLE_ADDRESS =
  /^[a-z]+:\/\/|^\{\{[^{}]{0,210}(?:\}\}\/|(?:url|link|href|site|page|origin|portal|网址|链接)[^{}]{0,210}\}\})/i;
const LIST_JOINTS = new Set([",", "and", "、", "和", "与", "及"]);
const SPELLED_NUMBERS: Record<string, number> = { a: 1, one: 1, two: 2, three: 3, four: 4, five: 5, ten: 10, 两: 2 };
const UNITS: [RegExp, number][] = [
  [/^(?:ms|milliseconds?|毫秒)$/, 1],
  [/^(?:s|secs?|seconds?|秒钟?)$/, 1000],
  [/^(?:mins?|minutes?|分钟)$/, 60_000],
];

/** A slot that takes a target, if the phrase passes the test. */
const targetIf =
  (accepts: (phrase: TargetPhrase) => boolean): SlotReader<SlotValues> =>
  (tokens) => {
    const phrase = readTarget(tokens);
    return phrase && accepts(phrase) ? { target: phrase.target, noun: phrase.noun } : undefined;
  };
const quotedTarget = targetIf(({ target }) => !target.exact);
const withNoun = (...nouns: Noun[]): SlotReader<SlotValues> =>
  targetIf(({ noun }) => nouns.some((one) => one === noun));

/** A slot that fills one field with what `read` finds. */
const filling =
  <Field extends keyof SlotValues>(
    field: Field,
    read: (tokens: Token[], following: Token | undefined) => SlotValues[Field] | undefined,
  ): SlotReader<SlotValues> =>
  (tokens, following) => {
    const value = read(tokens, following);
    return value === undefined ? undefined : { [field]: value };
  };

/** One word or one quote. */
const single = (tokens: Token[]): string => (tokens.length === 1 ? spell(tokens) : "");
const unquotedWords = (tokens: Token[]): string => (tokens.some(({ kind }) => kind === "quote") ? "" : spell(tokens));

function readUrl(tokens: Token[]): string | undefined {
  const text = single(tokens);
  if (WHOLE_ADDRESS.test(text)) return text;
  if (LOCAL_NAME.test(text)) return `http://${text}`;
  return SITE_NAME.test(text) ? `https://${text}` : undefined;
}

/** Items with joints between them: "a", "b" and "c". */
function readList(tokens: Token[], readItem: (tokens: Token[]) => string | undefined): string[] | undefined {
  const isJoint = (token: Token | undefined): boolean => LIST_JOINTS.has(token?.key ?? "");
  const isJoined = tokens.every((token, at) => isJoint(token) || at === 0 || isJoint(tokens[at - 1]));
  if (!isJoined || isJoint(tokens[0]) || isJoint(tokens.at(-1))) return undefined;
  const items = tokens.filter((token) => !isJoint(token)).map((token) => readItem([token]));
  return items.every((item) => item !== undefined) ? items : undefined;
}

function readOptions(tokens: Token[], following: Token | undefined): string[] | undefined {
  const value = unquotedValue(tokens, following);
  // "select flights from London" is a goal.
  return value === undefined || /^\p{Ll}.{2,}[^s]s$/u.test(value) ? readList(tokens, literalText) : [value];
}

function readDuration(tokens: Token[]): number | undefined {
  const [, amount = "", unit = ""] = unquotedWords(tokens).match(/^([\d.]{1,20}|[a-z]+(?= )|\S) ?(\S{1,20})$/) ?? [];
  const count = Number(amount) || SPELLED_NUMBERS[amount] || "一二三四五六七八九十".indexOf(amount) + 1;
  const scale = UNITS.find(([names]) => names.test(unit))?.[1];
  return count && scale ? Math.round(count * scale) : undefined;
}

function readPoint(tokens: Token[]): SlotValues["point"] | undefined {
  const text = unquotedWords(tokens).normalize("NFKC");
  const [, x, y] = text.replace(/^\((.*)\)$/, "$1").match(/^(?:x ?= ?)?(\d+) ?, ?(?:y ?= ?)?(\d+)$/) ?? [];
  return x && y ? { x: Number(x), y: Number(y) } : undefined;
}

const POINT = /\(?(\d+) ?, ?(\d+)\)?/g;
const BETWEEN_POINTS = /^ ?(?:,? ?(?:to|through|via|and|then to)|,|->|→|、|(?:拖动|拖)?到|经过) ?$/;

/** Two points or more: "10, 20 to 30, 40", "(1,2), (3,4) and (5,6)". */
function readPath(tokens: Token[]): SlotValues["points"] | undefined {
  const text = unquotedWords(tokens).normalize("NFKC");
  const [before, ...joints] = text.replace(POINT, "\0").split("\0");
  const after = joints.pop();
  if (before || after || joints.length === 0 || !joints.every((joint) => BETWEEN_POINTS.test(joint))) return undefined;
  return Array.from(text.matchAll(POINT), ([, x, y]) => ({ x: Number(x), y: Number(y) }));
}

const MODIFIERS: Record<string, SlotValues["modifiers"][number]> = {
  ctrl: "Control",
  control: "Control",
  shift: "Shift",
  alt: "Alt",
  option: "Alt",
  meta: "Meta",
  cmd: "Meta",
  command: "Meta",
};

/** "Ctrl", "ctrl+shift". */
function readModifiers(text: string): SlotValues["modifiers"] | undefined {
  const names = text.toLowerCase().split(/ ?[-+] ?| and | /);
  return names.every((name) => Object.hasOwn(MODIFIERS, name))
    ? names.flatMap((name) => MODIFIERS[name] ?? [])
    : undefined;
}

const keyOf = (tokens: Token[]): ReturnType<typeof readKey> => readKey(quotedText(tokens) ?? unquotedWords(tokens));

export const SLOT_READERS: Record<string, SlotReader<SlotValues>> = {
  target: targetIf(() => true),
  /** For verbs with other meanings: quoted, capitalised, or followed by a noun. */
  named: targetIf(({ isMarked }) => isMarked),
  quoted: (tokens, following) =>
    tokens.some(({ kind }) => kind === "quote") && !readUrl(tokens) ? quotedTarget(tokens, following) : undefined,
  /** After "press", anything that could not be a key. */
  pressable: targetIf(({ target: { name = "" }, noun, isMarked }) => {
    const mayBeKey = noun === undefined && readKey(name.replace(/ key$|键$/i, "")) !== undefined;
    return (isMarked || /^[a-z]/.test(name)) && !mayBeKey;
  }),
  clickable: withNoun("button", "link"),
  openable: withNoun("link", "dropdown", "part"),
  /** Not "the new tab" or "the next tab", which are the browser's. */
  pageTab: targetIf(({ target, noun }) => noun === "tab" && !(target.exact && /^\p{Ll}/u.test(target.name ?? ""))),
  unquoted: targetIf(({ target, isMarked }) => isMarked && target.exact === true && !target.name?.includes("{{")),
  toggle: withNoun("checkbox", "radio", "switch"),
  field: withNoun("field"),
  to: filling("to", (tokens) => readTarget(tokens)?.target),
  literal: filling("text", literalText),
  quotedText: filling("text", quotedText),
  value: filling("text", (tokens, following) => literalText(tokens) ?? unquotedValue(tokens, following)),
  /** Text to look for: literal, or capitalised. */
  shown: filling("text", (tokens) => literalText(tokens) ?? unquotedName(tokens)?.match(/^\p{Lu}.*/u)?.[0]),
  part: filling("text", (tokens) => literalText(tokens) ?? single(tokens).match(/^(?:\/|https?:).*/)?.[0]),
  options: filling("list", readOptions),
  files: filling("list", (tokens) =>
    readList(tokens, (item) => literalText(item) ?? single(item).match(/^\S+\.[a-z\d]{1,5}$/i)?.[0]),
  ),
  url: filling("url", readUrl),
  key: filling("key", (tokens) => keyOf(tokens)?.key),
  certainKey: filling("key", (tokens) => (keyOf(tokens)?.isCertain ? keyOf(tokens)?.key : undefined)),
  /** People count tabs from 1. */
  nth: filling("index", (tokens) => {
    const number = readOrdinal(tokens);
    return number && number - 1;
  }),
  duration: filling("ms", readDuration),
  point: filling("point", readPoint),
  path: filling("points", readPath),
  held: filling("modifiers", (tokens) => readModifiers(spell(tokens))),
  /** "Ctrl-click", "shift + click". */
  heldClick: filling("modifiers", (tokens) =>
    readModifiers(/^(.+?) ?[-+ ] ?click$/i.exec(unquotedWords(tokens))?.[1] ?? ""),
  ),
};

import type { Target } from "../../contract/actions.ts";
import { compile, matchWhole, type SlotReader } from "./pattern.ts";
import type { Token } from "./tokens.ts";
import { holdsJoint, isVariable, unquotedName } from "./unquoted.ts";

/** What people call each kind of control. */
const NOUNS = {
  button: "button|按钮",
  link: "link|hyperlink|链接",
  tab: "tab|选项卡|标签",
  radio: "radio [button|option]|单选(框|按钮)",
  checkbox: "checkbox|check box|tick box|复选框|多选框",
  switch: "switch|toggle|开关",
  dropdown:
    "(dropdown|drop-down|drop down|select|combo) [list|menu|box]|combobox|list|menu|下拉[框|菜单|列表]|列表|菜单",
  field: "[text|input] (field|box|area|bar)|input|textbox|textarea|editor|[输入|文本]框|字段|栏",
  part: "section|panel|heading|table|card|column|icon|image|[menu] item|option|text|label|部分|区域|表格|图标|选项",
};
export type Noun = keyof typeof NOUNS;
/** Only these nouns narrow the search: the others cover several roles. */
const ROLES: Noun[] = ["button", "link", "tab", "radio", "checkbox"];

export interface TargetPhrase {
  target: Target;
  noun?: Noun;
  /** False for bare words in lower case or Chinese, which after a loose verb may be a goal: "check stock". */
  isMarked: boolean;
}

interface Pieces {
  name: string;
  exact: boolean;
  noun: Noun;
  nth: number;
  near: string;
}

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/** A whole number as digits, "2nd", "second" or 二. */
export function readOrdinal([token, ...rest]: Token[]): number | undefined {
  if (token?.kind !== "word" || rest.length > 0) return undefined;
  const digits = token.key.match(/^(\d{1,3})(?:st|nd|rd|th)?$/)?.[1];
  return (
    Number(digits ?? ORDINALS.indexOf(token.key) + 1) || "一二三四五六七八九十".indexOf(token.key) + 1 || undefined
  );
}

export const quotedText = ([token, ...rest]: Token[]): string | undefined =>
  token?.kind === "quote" && rest.length === 0 ? token.text : undefined;

/** A quote or a `{{variable}}`. */
export const literalText = (tokens: Token[]): string | undefined =>
  tokens.length === 1 && tokens.every(isVariable) ? tokens[0]?.text : quotedText(tokens);

const isNoun = (name: string): name is Noun => name in NOUNS;
const NOUN_PATTERNS = Object.keys(NOUNS)
  .filter(isNoun)
  .map((noun) => ({ noun, pattern: compile(NOUNS[noun]) }));

const readers: Record<string, SlotReader<Pieces>> = {
  quoted(tokens) {
    const name = quotedText(tokens);
    return name?.trim() ? { name } : undefined;
  },
  bare(tokens) {
    const name = unquotedName(tokens);
    return name ? { name, exact: true } : undefined;
  },
  noun(tokens) {
    const noun = tokens.length <= 4 && NOUN_PATTERNS.find(({ pattern }) => matchWhole(pattern, tokens))?.noun;
    return noun ? { noun } : undefined;
  },
  /** A noun that stands before a name. With a capital it would be a part of that name: "Link Accounts". */
  kind(tokens, following) {
    const { noun } = readers.noun?.(tokens, following) ?? {};
    const isBeforeName = /^\p{Ll}/u.test(tokens[0]?.text ?? "") && /^[\p{Lu}{]/u.test(following?.text ?? "");
    return noun && ROLES.includes(noun) && isBeforeName ? { noun } : undefined;
  },
  nth(tokens) {
    const number = readOrdinal(tokens);
    return number ? { nth: number - 1 } : undefined;
  },
  near(tokens) {
    const near = literalText(tokens) ?? unquotedName(tokens)?.match(/^[\p{Lu}\d].*/u)?.[0];
    return near ? { near } : undefined;
  },
};

const MAX_TOKENS = 24;
const ROW = "(row|line|card|section|form|panel|dialog)";
const NEAR = `(next to|near|beside|for) <near>|(in|on) the (<near> ${ROW}|${ROW} [of|for|with|containing|that contains] <near>)`;
const CHINESE_NEAR = "<near> ([所在|这一|那一] 行 [中|里]|旁边|旁|附近) 的";
const CALLED = "(named|called|labelled|labeled|titled|that says)";

/** In order of preference: "the Submit button" is a button called Submit. */
const FORMS = [
  `[the] [<nth>] <quoted> [<noun>] [${NEAR}]`,
  `[the] <noun> [${CALLED}] <quoted> [${NEAR}]`,
  `[${CHINESE_NEAR}] [第 <nth> 个] <quoted> [<noun>]`,
  `[the] <noun> ${CALLED} <bare> [${NEAR}]`,
  `[the] <kind> <bare> [${NEAR}]`,
  `[the|${CHINESE_NEAR}] <bare> <noun> [${NEAR}]`,
  `[the|${CHINESE_NEAR}] <bare> [${NEAR}]`,
].map((form) => compile(form, readers));

function parseTarget(tokens: Token[]): TargetPhrase | undefined {
  if (tokens.length > MAX_TOKENS || tokens.some(({ kind }) => kind === "mark") || holdsJoint(tokens)) return undefined;
  // "the text field" says what kind of thing it is, and not which.
  const words = tokens[0]?.key === "the" ? tokens.slice(1) : tokens;
  const isOnlyKind = words.length > 1 && /^\p{Ll}/u.test(words[0]?.text ?? "") && readers.noun?.(words, undefined);
  if (isOnlyKind) return undefined;
  for (const form of FORMS) {
    const { noun, ...target } = matchWhole(form, tokens) ?? {};
    if (!target.name) continue;
    const isMarked = !target.exact || noun !== undefined || /^[\p{Lu}{]/u.test(target.name);
    // "the product" describes something; "the product link" and "the Product" name it.
    if (!isMarked && tokens[0]?.key === "the") return undefined;
    return { target: noun && ROLES.includes(noun) ? { ...target, role: noun } : target, noun, isMarked };
  }
  return undefined;
}

/** Many rules try the same words, so each stretch is read once. Keyed by its first token, then its length. */
const alreadyRead = new WeakMap<Token, Map<number, TargetPhrase | undefined>>();

export function readTarget(tokens: Token[]): TargetPhrase | undefined {
  const [first] = tokens;
  if (!first) return undefined;
  const byLength = alreadyRead.get(first) ?? new Map<number, TargetPhrase | undefined>();
  alreadyRead.set(first, byLength);
  if (!byLength.has(tokens.length)) byLength.set(tokens.length, parseTarget(tokens));
  return byLength.get(tokens.length);
}

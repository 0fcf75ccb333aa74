import { spell, type Token } from "./tokens.ts";

// Unquoted text is taken only if it can be nothing but a name or a value. These lists hold the
// words that make it something more.
const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Conditions, negations, quantifiers, superlatives and joints, in any case. */
const NEVER = words(`
  if unless when whenever while until till otherwise else whether provided depending because except once
  not never without nor neither cannot dont but or either instead only
  all each every everything any anything anyone some something someone both several many few
  whatever whichever whoever which whose what where who how
  most least best worst and then please click
`);

/** Ordinary words of a sentence, which are part of a name only with a capital: "My account", "The Hobbit". */
const SENTENCE_WORDS = words(`
  a an the my your his her its our their this that these those it them him me us you there here no none other another
  same such one ones in into inside on onto at from with for by under over above below near beside behind between
  within via using than per before after again twice times is are was were be has have had does do should must can
  could would will may might so also too just like about plus minus press type select choose tick fill wait scroll
  more less fewer cheaper better larger smaller higher lower newer older earlier later previous following
`);

/** These describe a control in place of naming it. */
const DESCRIBING = words(`
  big small large top bottom left right correct wrong appropriate
  relevant suitable matching random valid invalid available required remaining empty blank current
`);

/** These describe a value in place of giving it. */
const NOT_A_VALUE = words(`
  to as of next today tomorrow yesterday now random valid invalid fake dummy sample made-up unique strong appropriate
  suitable correct relevant current default usual data details credentials information info value values nothing
  empty blank backwards reversed uppercase lowercase capitals
`);

/** Alone and in lower case, each is a kind of thing and not the thing. */
const KINDS = words(`
  form page site website screen list table row result results item items option options button buttons link links
  field fields box boxes checkbox checkboxes dropdown menu tab image icon file element around through away
`);
const KINDS_OF_VALUE = words("name email password username date text address number phone code answer summary");
const ORDINALS = words("first second third fourth fifth sixth seventh eighth ninth tenth last");
const ABBREVIATIONS = words("inc ltd co corp jr sr st ave rd dr etc");

/** Common labels that hold one of the words above. */
const SET_PHRASES =
  /\b(?:(?:sign|log|check|opt)(?:ged|ed)? (?:in|on)(?: with\b)?|(?:first|last) name|(?:remember|keep|notify|contact|email) me|(?:contact|about) us|(?:agree to|accept) the|terms and conditions|(?:read|learn|show|load|see|view) more|(?:create|add|make|book|request|write) an?|(?:forgot|reset|change) (?:your|my)|thank you|(?<=\w )type$)\b/gi;
const SUPERLATIVE =
  /^(?:cheap|low|high|new|old|lat|earli|larg|bigg|small|short|long|fast|quick|slow|near|clos|great|few|soon|dear|young|strong|hott|\w{2,}i)est$|^(?:max|min)imum$|n['’]t$|^\d+(?:st|nd|rd|th)$/;
const CHINESE_NEVER =
  /如果|假如|若|除非|否则|的话|直到|不|没|别点|勿|除了|或|所有|全部|每|任意|任何|随便|随机|一些|一个|一下|几|最|第.+[个条项行页]|第[一二三四五六七八九十\d]|的|这|那|哪|什么|它|合适|今天|明天|昨天|当前|然后|接着|之后|随后|[并再后和].|点击|单击|输入|填|选择|勾选|等待|打开|按钮|[一两三\d]次/;

/** Each Chinese character counts. */
const MAX_WORDS = 16;

const isLowerCase = (text: string): boolean => /^\p{Ll}/u.test(text);
export const isVariable = ({ kind, text }: Token): boolean => kind === "word" && /^\{\{[^{}]*\}\}$/.test(text);

/** A quick test that spares reading a stretch which runs on into the next step. */
export function holdsJoint(tokens: Token[]): boolean {
  const keys = tokens.map(({ key }) => key || "_").join(" ");
  return /\bthen\b|(?<!terms )\band\b|然 后|接 着|[并再后和] ./.test(keys);
}

/** The words left to judge, or undefined if the tokens hold something that no unquoted text may. */
function plainWords(tokens: Token[]): string[] | undefined {
  if (tokens.length > MAX_WORDS || tokens.some(({ kind }) => kind !== "word")) return undefined;
  const text = spell(tokens).replace(/\{\{[^{}]*\}\}/g, "X");
  if (CHINESE_NEVER.test(text)) return undefined;
  const found = text.replace(SET_PHRASES, "X").split(" ");
  const isRefused = (word: string): boolean =>
    NEVER.has(word.toLowerCase()) ||
    SUPERLATIVE.test(word.toLowerCase()) ||
    SENTENCE_WORDS.has(word) ||
    (ORDINALS.has(word.toLowerCase()) && (found.length > 1 || isLowerCase(word))) ||
    /^[-=]?>$|^&&$|['’]s$/.test(word);
  return found.some(isRefused) ? undefined : found;
}

function describes(word: string): boolean {
  const isColour = /^[a-z]+$/.test(word) && Bun.color(word, "number") !== null;
  return DESCRIBING.has(word) || isColour || /^([a-z]+-)?(colou?red|shaped|sized|highlighted)$/.test(word);
}

export function unquotedName(tokens: Token[]): string | undefined {
  const found = plainWords(tokens);
  if (!found || found.some(describes)) return undefined;
  const name = spell(tokens);
  if (KINDS.has(name) || /^(?:to|of|as) | (?:to|of|as)$|^next |:\/\/|^[\d,]+$/.test(name)) return undefined;
  return /^\p{Script=Han}$|^[击写择]|[中里内上]$|^(?:表单|页面|链接|列表|结果)$/u.test(name) ? undefined : name;
}

export function unquotedValue(tokens: Token[], following: Token | undefined): string | undefined {
  const found = plainWords(tokens);
  if (!found || found.some((word) => NOT_A_VALUE.has(word))) return undefined;
  const value = spell(tokens);
  const last = found.at(-1) ?? "";
  const isQualified = found.length > 1 && isLowerCase(last) && (tokens.some(isVariable) || last.endsWith("ly"));
  const mayOwnLastMark = following?.key === "!" || (following?.key === "." && ABBREVIATIONS.has(last.toLowerCase()));
  const isKind =
    KINDS_OF_VALUE.has(value) ||
    KINDS.has(value) ||
    /^[为成入到写择:]|^(?:姓名|密码|用户名|内容)$|信息$|数据$/.test(value);
  return isQualified || mayOwnLastMark || isKind ? undefined : value;
}

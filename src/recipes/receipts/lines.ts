import { namesIn } from "../../base/templates.ts";
import { replaceDates } from "../../text/dates.ts";
import { fold, tidy } from "../../text/normalize.ts";
import { numberIn, readingsOf } from "../../text/numbers.ts";
import { placesOf } from "../../text/phrases.ts";
import { CODES, type Slot, varSlots, withoutBraces, withSlots } from "../learn/generalize.ts";
import { ANY, CODE, EARLIER, mapLiterals, matchWhole, NONZERO, type Values } from "../patterns.ts";

const MIN_DATA = 3;
const ADDRESSES = /\bhttps?:\/\/\S+|[\w.+-]+@[\w.-]+\w/g;
const FIRST_SENTENCE = /^.*?\p{Sentence_Terminal} (?=.*\p{L})/u;
const QUOTATION = /(?<=[“„«「"])[^“”„«»「」"]+(?=[”“»」"])/g;

/** What is needed to make a pattern of a line. */
export interface LineContext {
  /** With the record's own texts under `@`. */
  vars: Values;
  /** Numbers that are known to be the new record's own. */
  ids: string[];
  linesBefore: string[];
}

/** Lets `{{@}}` stand for any of the texts that the page showed of the record before the write. */
export function withRecordData(vars: Values, texts: string[]): Values {
  const data = texts.map((text) => tidy(text).trim()).filter((text) => text.length >= MIN_DATA && /\p{L}/u.test(text));
  return new Map(vars).set("@", data.filter((text) => !text.includes("\n")).join("\n"));
}

/** The var whose amount a number repeats, however it is written. */
function echoedBy(written: string, vars: Values): string | undefined {
  const amounts = readingsOf(written);
  const [only, another] = [...vars].filter(([, value]) => amounts.includes(numberIn(value.trim()) ?? Number.NaN));
  return only && !another ? only[0] : undefined;
}

/** The pattern for a number. `isCounter`: its line was there before, with another number. */
function openNumber(written: string, before: string, isCounter: boolean, { vars, ids }: LineContext): string {
  const echoed = echoedBy(written, vars);
  // A count of one digit is kept as it is: "0 updated" and "2 updated" are not "1 updated".
  const isSmall = /^\d$/.test(written);
  if (!isSmall) {
    if (echoed) return `{{#${echoed}}}`;
    const mayBeZero = /^[\d.,]*[.,]\d+$|^[^1-9]*$/.test(written);
    return mayBeZero ? CODE : NONZERO;
  }
  if (written === "0") return echoed || isCounter ? CODE : written;
  const isId = /[#№°]\s?$/.test(before) || ids.includes(written);
  return echoed || isId || isCounter ? NONZERO : written;
}

const withoutDigits = (line: string): string => fold(line).replace(/\d+/g, "0");

/** A line that went on after a sentence it had before, as in "Added 3 days ago. Updated now.", differs there by record. */
function withoutOldOpening(pattern: string, line: string, { linesBefore }: LineContext): string {
  const opening = FIRST_SENTENCE.exec(line)?.[0];
  const isOld = opening !== undefined && linesBefore.some((each) => `${each} `.startsWith(opening));
  const openingPattern = FIRST_SENTENCE.exec(pattern)?.[0] ?? "";
  const isPlain = namesIn(openingPattern).every((name) => /^\W$/.test(name));
  return isOld && isPlain ? pattern.replace(FIRST_SENTENCE, `${ANY} `) : pattern;
}

function opened(line: string, slots: Slot[], context: LineContext): string {
  const isCounter = context.linesBefore.some((each) => each !== line && withoutDigits(each) === withoutDigits(line));
  const inAsciiDigits = withoutBraces(tidy(line).trim()).replace(/\p{Nd}/gu, fold);
  const steps = [
    (text: string) => text.replace(ADDRESSES, ANY).replace(QUOTATION, ANY),
    (text: string) => replaceDates(text, ANY),
    (text: string) => text.replace(CODES, (written, at) => openNumber(written, text.slice(0, at), isCounter, context)),
  ];
  return withoutOldOpening(steps.reduce(mapLiterals, withSlots(inAsciiDigits, slots)), line, context);
}

/**
 * Makes a pattern of a line of the site's answer, with placeholders for all that will differ for
 * another record. Undefined if no pattern matches the line.
 */
export function patternOf(line: string, context: LineContext): string | undefined {
  const { vars } = context;
  const texts = new Map([...vars].filter(([name, value]) => name !== "@" && numberIn(value.trim()) === undefined));
  // A plain word that the site uses itself may stand in the line by chance.
  const isSitesWord = (value: string): boolean =>
    /^\p{Ll}+$/u.test(value) &&
    context.linesBefore.some((each) => each.includes(" ") && placesOf(each, value).length > 0);
  const named = varSlots(texts).map(([value, slot]): Slot => [value, isSitesWord(value) ? ANY : slot]);
  const isVars = (text: string): boolean => named.some(([value]) => fold(text).includes(fold(value)));
  const data = (vars.get("@") ?? "").split("\n").filter((text) => text && !isVars(text));
  const withData = [...named, ...data.map((text): Slot => [text, EARLIER])];
  const patterns = [withData, named].map((slots) => opened(line, slots, context));
  return patterns.find((pattern) => pattern.length <= 2000 && matchWhole(pattern, line, vars));
}

/** The vars that a pattern repeats, as text or as an amount. */
export const varsIn = (pattern: string, vars: Values): string[] =>
  namesIn(pattern)
    .map((name) => (vars.has(name) ? name : name.slice(1)))
    .filter((name) => name !== "@" && vars.has(name));

/** Replaces each digit from `least` up by `{{+}}`: "3 items" gives "{{+}} items". */
export const withCountsOpen = (pattern: string, least = 1): string =>
  mapLiterals(pattern, (literal) => literal.replace(/\d/g, (digit) => (Number(digit) >= least ? NONZERO : digit)));

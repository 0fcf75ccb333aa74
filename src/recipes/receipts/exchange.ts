import { unescape as unescapeQuery } from "node:querystring";
import { documentsIn } from "../../base/json.ts";
import type { Receipt } from "../../contract/recipes.ts";
import { normalize } from "../../text/normalize.ts";
import { ANY, matchWhole, NONZERO, type Values } from "../patterns.ts";
import { truthOf } from "../words.ts";
import type { SiteAnswer } from "./answer.ts";
import { type LineContext, patternOf } from "./lines.ts";

type WriteExchange = NonNullable<SiteAnswer["exchange"]>;
type Shape = NonNullable<Receipt["exchange"]>;
type BodyValue = [path: string, value: unknown];

/** An answer with so few values is a status. A larger one is mostly the record, which varies. */
const FEW_VALUES = 4;
const SOME_VALUES = 10;
const MAX_TEXT = 200;
/** Fields that are compared in an answer of any size. */
const OUTCOME_FIELD = /^(?:\.\w+){0,2}\.(?:status|state|result|outcome|code|success|ok|affected\w*|updated|count)$/i;
const ID_FIELD = /(?:\.|_)id$|Id$/;

function entriesIn(data: unknown, path: string): BodyValue[] {
  if (Array.isArray(data)) return data.length > 0 ? entriesIn(data[0], `${path}[]`) : [[path, "[]"]];
  if (typeof data !== "object" || data === null) return [[path, data]];
  return Object.entries(data).flatMap(([key, value]) => entriesIn(value, `${path}.${key.replace(/\d+/g, "0")}`));
}

function entriesOf({ method, body = "" }: WriteExchange): BodyValue[] {
  const documents = documentsIn(body);
  // Later frames on a socket may be about anything.
  const own = method === "WS" ? documents.slice(0, 1) : documents;
  if (own.length > 0) return own.flatMap((document) => entriesIn(document, ""));
  return body.trim() && body.length <= MAX_TEXT && !body.includes("<") ? [["", body]] : [];
}

/** The ids that the site gave in its answer. */
export const idsIn = (sent: WriteExchange | undefined): string[] =>
  sent ? entriesOf(sent).flatMap(([path, value]) => (ID_FIELD.test(path) ? String(value) : [])) : [];

/** The values of an answer that tell how the write went. */
function tellingEntries(sent: WriteExchange): BodyValue[] {
  const entries = entriesOf(sent);
  const isTelling = ([path]: BodyValue): boolean => entries.length <= SOME_VALUES || OUTCOME_FIELD.test(path);
  return entries.filter(isTelling).slice(0, 30);
}

const textOf = (value: unknown): string => String(value).replace(/\s+/g, " ").trim().slice(0, MAX_TEXT);

/** The pattern that a value must match next time. `count` is how many values the answer has. */
function openValue([path, value]: BodyValue, count: number, context: LineContext): string {
  const isOutcome = OUTCOME_FIELD.test(path) && !/\.result$/.test(path);
  if (ID_FIELD.test(path) && value) return ANY;
  if (typeof value === "number") return isOutcome || value === 0 ? String(value) : NONZERO;
  if (typeof value !== "string") return String(value);
  const isWord = (OUTCOME_FIELD.test(path) || count <= FEW_VALUES) && value.length <= MAX_TEXT && !/[</]/.test(value);
  return isWord ? (patternOf(textOf(value), context) ?? ANY) : ANY;
}

/**
 * Whether a value can be sought in a request. A yes, an amount or a date may be sent in the site's
 * own format, and a short value would be found by chance.
 */
const isSentAsItIs = (value: string): boolean =>
  value.length >= 3 && truthOf(value) === undefined && /\p{L}|^\d+$/u.test(value);

const pathOf = (url: string): string => unescapeQuery(URL.parse(url)?.pathname ?? "/");

/**
 * A request's path with a wildcard for each segment that may name the record: one that has a digit
 * or a var's value, or is also in the page's address.
 */
function openPath(url: string, from: string, vars: Values): string {
  const letters = (text: string): string => normalize(text).replace(/[^\p{L}]/gu, "");
  const values = [...vars.values()].map(letters).filter((value) => value.length > 2);
  const ofPage = unescapeQuery(from).split(/[/?&=#]/);
  const isOpen = (segment: string): boolean =>
    /[\d{}]/.test(segment) || ofPage.includes(segment) || values.some((value) => letters(segment).includes(value));
  return pathOf(url).replace(/[^/]+/g, (segment) => (isOpen(segment) ? ANY : segment));
}

/** What a later write's exchange must look like. */
export function shapeOf(sent: WriteExchange, from: string, context: LineContext): Shape {
  const entries = tellingEntries(sent);
  const count = entriesOf(sent).length;
  return {
    method: sent.method,
    path: openPath(sent.url, from, context.vars).slice(0, 2000),
    status: sent.status,
    carries: sent.carried.filter((name) => isSentAsItIs(context.vars.get(name) ?? "")),
    answer:
      sent.body === undefined ? undefined : entries.map((entry) => `${entry[0]}=${openValue(entry, count, context)}`),
  };
}

/** The patterns of an answer's shape that it does not meet, and its values that no pattern covers. */
export function answerDifference(
  { answer }: Shape,
  sent: WriteExchange,
  vars: Values,
): { missing: string[]; unknown: string[] } {
  // An answer may have gone with its page before it could be read.
  if (!answer || sent.body === undefined) return { missing: [], unknown: [] };
  const texts = tellingEntries(sent).map(([path, value]) => `${path}=${textOf(value)}`);
  return {
    missing: answer.filter((pattern) => !texts.some((text) => matchWhole(pattern, text, vars))),
    unknown: texts.filter((text) => !answer.some((pattern) => matchWhole(pattern, text, vars))),
  };
}

export const isSameEndpoint = (shape: Shape, sent: WriteExchange, vars: Values): boolean =>
  sent.method === shape.method && matchWhole(shape.path, pathOf(sent.url), vars) !== undefined;

/** How a write differs from the one that was learned, apart from its answer's body. */
export function requestDifference(shape: Shape, sent: WriteExchange | undefined, vars: Values): string | undefined {
  if (!sent) return "Nothing was sent.";
  if (!isSameEndpoint(shape, sent, vars)) return `It went by ${sent.method} ${pathOf(sent.url)}.`;
  if (sent.status !== shape.status) return `It was answered with ${sent.status ?? "nothing"}, not ${shape.status}.`;
  const isLeftOut = (name: string): boolean => isSentAsItIs(vars.get(name) ?? "") && !sent.carried.includes(name);
  const leftOut = shape.carries.find(isLeftOut);
  return leftOut && `What was sent does not hold {{${leftOut}}}.`;
}

/** Lets any value pass in the fields that differ in a verified answer, except in outcome fields. */
export function withFieldsOpen(shape: Shape, sent: WriteExchange, vars: Values): Shape {
  const { missing } = answerDifference(shape, sent, vars);
  const open = (pattern: string): string => {
    const [path = ""] = pattern.split("=");
    return missing.includes(pattern) && !OUTCOME_FIELD.test(path) ? `${path}=${ANY}` : pattern;
  };
  return { ...shape, answer: shape.answer?.map(open) };
}

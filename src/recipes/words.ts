import { fold, literalOf, placesOf, tidy } from "./patterns.ts";

const FILLERS = new Set(
  "a an the of to in on at for and or with as is it its by from my your our this be me".split(" "),
);
/** Names that forms and spreadsheets use for one thing. The first stands for the rest. */
const SYNONYMS = [
  "first given forename firstname fname",
  "last family surname lastname lname",
  "zip postal postcode zipcode",
  "phone telephone tel mobile",
  "birth dob birthday birthdate born",
  "quantity qty",
  "email mail",
  "reference ref",
  "city town",
  "company organisation organization employer",
  "gender sex",
].map((line) => line.split(" "));

const YES = /^(?:y(?:es)?|true|1|on|x|checked|是|ja|oui|s[ií])$/i;
const NO = /^(?:no?|false|0|off|unchecked|否|nein|non|)$/i;

/** A cell read as yes or no. An empty one is no. */
export function truthOf(value: string): boolean | undefined {
  return YES.test(value.trim()) || (NO.test(value.trim()) ? false : undefined);
}

function stem(word: string): string {
  const bare = word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : word;
  return SYNONYMS.find((names) => names.includes(bare))?.[0] ?? bare;
}

/** The words that carry meaning, also out of names such as firstName and first_name. */
export function wordsOf(text: string): Set<string> {
  const spaced = fold(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"));
  const words = spaced.match(/\p{sc=Han}|\d+|[^\P{L}\p{sc=Han}]+/gu) ?? [];
  return new Set(words.filter((word) => !FILLERS.has(word)).map(stem));
}

/** How well a name suits a label: the words that they share, less a little for those that they do not. */
export function affinity(name: string, label: string): number {
  const [own, other] = [wordsOf(name), wordsOf(label)];
  const shared = own.intersection(other).size;
  return shared && shared - (own.size - shared) / 20 - Math.min(other.size - shared, 20) / 500;
}

const COMPARES =
  /\b(?:(?:cheap|low|high|new|old|lat|earli|soon|near|clos|larg|bigg|small|long|short|fast|slow|quick|heavi|light|young|great|few|prici|dear|busi)est|best|worst|most|least|m(?:ax|in)imum|top|(?:first|last|next)(?![ _-]?names?\b| and last\b|,| aid\b| of kin\b| line\b))\b|最|第一/i;
const BRANCHES = /\b(?:if|unless|otherwise|whether|whichever|depending|except|in case)\b|如果|除非|否则|是否/i;
const SELECTS =
  /\b(?:which|who|whose|where|that (?:is|are|has|have|costs?)|than|under|over|above|below|between|only|cheaper|still|(?:in|out of) stock|available|overdue|unpaid)\b|哪|超过|低于|高于/i;
const QUANTIFIES =
  /\b(?:all|each|every|both)\b(?! (?:of )?(?:the |their |its )?(?:\w+ )?(?:fields?|details|sections?|information|terms)\b)|所有|全部|每[个一条]/i;
const RELATIVE_DATE =
  /\b(?:today|tomorrow|yesterday|tonight|ago|(?:this|last|next|past|previous|current|coming) (?:\d+ )?(?:day|week|weekend|month|quarter|year|\w{3,6}day)s?|in \w+ (?:day|week|month)s?)\b|[今明昨]天|[上下本]个?[周月]|[今去明]年/i;

/** What a task's own words say, apart from its vars. */
export interface Wording {
  /** It asks for the cheapest, the newest or the like. */
  compares: boolean;
  /** It picks things by a condition. */
  selects: boolean;
  /** How many steps it takes depends on the page or the day: "all", "each", "if", a relative date. */
  openEnded: boolean;
  /** Whether the task holds this text, or at least all its words. */
  names(text: string): boolean;
  /** The words that lead up to a var, as in `the city {{a}}`. */
  leadsTo(name: string): string;
  text: string;
}

export function readWording(task: string): Wording {
  const text = tidy(literalOf(task));
  const orders = text.replace(/"[^"]*"|“[^”]*”|https?:\/\/\S+/g, " ").replace(/^\s*first\b/i, "");
  const known = wordsOf(text);
  const compares = COMPARES.test(orders);
  return {
    text,
    compares,
    selects: compares || SELECTS.test(orders),
    openEnded: [QUANTIFIES, RELATIVE_DATE, BRANCHES].some((words) => words.test(orders)),
    names(phrase): boolean {
      const words = wordsOf(phrase);
      if (placesOf(text, tidy(phrase).trim()).length > 0) return true;
      return words.size > 0 && !/\d/.test(phrase) && words.isSubsetOf(known);
    },
    leadsTo(name): string {
      const before = task.slice(0, Math.max(0, task.indexOf(`{{${name}}}`))).slice(-80);
      return (before.split(/[,;.}]|\band\b/).at(-1) ?? "").trim().split(/\s+/).slice(-4).join(" ");
    },
  };
}

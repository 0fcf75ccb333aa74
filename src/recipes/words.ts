import { fold } from "../text/normalize.ts";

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

/** A cell as the answer that a form offers for it, if it is a yes or a no. */
export function asAnswer(value: string): string {
  const truth = value.trim() ? truthOf(value) : undefined;
  if (truth === undefined) return value;
  return truth ? "Yes" : "No";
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
  const isAkin = (word: string): boolean =>
    word.length > 4 && other.values().some((each) => each.startsWith(word.slice(0, 5)));
  function scoreOf(word: string): number {
    if (other.has(word)) return 1;
    return isAkin(word) ? 0.5 : 0;
  }
  const shared = own.values().reduce((sum, word) => sum + scoreOf(word), 0);
  return shared && shared - (own.size - shared) / 20 - Math.min(other.size - shared, 20) / 500;
}

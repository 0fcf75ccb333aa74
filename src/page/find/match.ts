// No DOM here: the caller matches options with this same code.
import { normalize } from "../../text/normalize.ts";
import { splitsName, splitsWord } from "../../text/phrases.ts";

export const GRADE = { exact: 0, words: 1, prefix: 2, none: 9 } as const;
export type Grade = (typeof GRADE)[keyof typeof GRADE];

/** Without the marks that decorate a label: a colon, a star, an arrow. Signs that carry meaning (A+, O-, C#) stay. */
function undecorated(text: string): string {
  const inner = text.replace(
    /^[\s*«‹←→▸▾▶►•✓\p{Extended_Pictographic}]+|^\+ |([\s*:.»›→▾▼▸\p{Extended_Pictographic}]|\((required|optional)\))+$/gu,
    "",
  );
  return inner || text;
}

/** How well `text` answers to `wanted`. A match never starts inside a word or splits a number. */
export function grade(text: string, wanted: string): Grade {
  const [whole, part] = [normalize(text), undecorated(normalize(wanted))];
  if (undecorated(whole) === part) return GRADE.exact;
  let best: Grade = GRADE.none;
  for (let at = part ? whole.indexOf(part) : -1; at >= 0; at = whole.indexOf(part, at + 1)) {
    const end = at + part.length;
    const splitsNumber = /\d$/.test(part) && splitsWord(whole, end);
    if (splitsName(whole, at) || splitsNumber) continue;
    if (!splitsName(whole, end)) return GRADE.words;
    best = GRADE.prefix;
  }
  return best;
}

function roughCharacter(character: string): string {
  if (/\d/.test(character)) return "\\p{Nd}";
  if (character === "i") return "[iİ]";
  return /[\p{L}\p{N}]/u.test(character) ? character : "[^\\p{L}\\p{N}]";
}

/** A quick test that passes all that `grade` would accept, whatever its spacing. */
export function roughPattern(wanted: string): RegExp {
  const characters = [...undecorated(normalize(wanted)).replaceAll(" ", "")].slice(0, 200);
  const pieces = characters.map(roughCharacter);
  return new RegExp(pieces.join("[\\s\\u200b\\u00ad]*"), "iu");
}

/** From 0 to 1, by the letter pairs that two names share. */
export function likeness(a: string, b: string): number {
  const pairs = (text: string): Set<string> =>
    new Set([...` ${normalize(text)}`].map((letter, at, all) => letter + (all[at + 1] ?? " ")));
  const [left, right] = [pairs(a), pairs(b)];
  return (2 * left.intersection(right).size) / (left.size + right.size);
}

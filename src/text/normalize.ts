// The one way in which Legwork compares text, in the server and inside pages.

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;
const DIGIT = /\p{Nd}/u;

/** Text with even spacing and no invisible marks, line by line. It still reads as the page wrote it. */
export const tidy = (text: string): string => text.replace(INVISIBLE, "").replace(/[^\S\n]+/g, " ");

/** Unicode keeps each script's digits in a row, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  let zero = code;
  while (DIGIT.test(String.fromCharCode(zero - 1))) zero--;
  return String((code - zero) % 10);
}

function foldCharacter(character: string): string {
  if (DIGIT.test(character)) return asciiDigit(character);
  if (/[‘’“”"]/.test(character)) return "'";
  if (/[‐-―−]/.test(character)) return "-";
  const simple = character.normalize("NFKC").toLowerCase();
  if (simple.length === 1) return simple;
  return character === "İ" ? "i" : character;
}

/** A long page in Russian has a million characters to fold, and only a few different ones. */
const foldedCharacters = new Map<string, string>();

function foldOnce(character: string): string {
  const folded = foldedCharacters.get(character);
  if (folded !== undefined) return folded;
  foldedCharacters.set(character, foldCharacter(character));
  return foldOnce(character);
}

/** Without case, fancy punctuation or a script's own digits. Every character keeps its place. */
export const fold = (text: string): string =>
  text
    .replace(/["\u0080-\u4dff\ua000-\uabff\uf900-\uffef]/g, foldOnce)
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replaceAll("\n", " ");

/** The form in which two texts are compared: folded, and on one line. */
export const normalize = (text: string): string =>
  fold(tidy(text.normalize("NFKC").replaceAll("\ufe0f", "")))
    .replace(/ {2,}/g, " ")
    .trim();

export const same = (a: string, b: string): boolean => normalize(a) === normalize(b);

/** A page's text as prose: without the marks of headings and tables. */
export const flatten = (text: string): string => tidy(text.replace(/^#+ |\\?\|/gm, " ")).replace(/ ?\n\s*/g, "\n");

/** `normalize` for a page's text or a quote from it, which may hold Markdown. */
export const plain = (text: string): string => normalize(flatten(text).replace(/[\\*`]/g, ""));

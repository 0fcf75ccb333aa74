export interface Token {
  /** A Chinese character is a word of its own. A line's end or a list's number is the mark "\n". */
  kind: "word" | "quote" | "mark";
  /** A quote's text is what lies between its marks. */
  text: string;
  /** What patterns compare: a word in lower case, a mark in its ASCII form, and nothing for a quote. */
  key: string;
  spaceBefore: boolean;
}

const CLOSING_QUOTE: Record<string, string> = {
  '"': '"',
  "'": "'",
  "`": "`",
  "＂": "＂",
  "“": "”",
  "”": "”",
  "„": "“",
  "‘": "’",
  "«": "»",
  "「": "」",
  "『": "』",
  "【": "】",
};

const VARIABLE = /\{\{[^{}\n]*\}\}/.source;
const ENDS_WORD = /\s\p{Script=Han}"“”„«»「」『』【】＂`，。；：！？、（）→/u.source;
const ADDRESS = new RegExp(`(?:[a-z]+://|${VARIABLE}/)(?:${VARIABLE}|[^${ENDS_WORD}])+`, "iuy");
const WORD = new RegExp(`\\p{Script=Han}|(?![,;:!?]|\\.(?!\\d))(?:${VARIABLE}|[^${ENDS_WORD}()])+`, "uy");
const LIST_MARKER =
  /(?:[-*+–](?= )(?: \[[ x]\])?|[•·①-⑳]|step \d+[:.)]?|第[一二三四五六七八九十\d]+步[:：，、]?|[(（]?\d{1,3}(?:[)）、．]|\.(?!\d))|[a-z][.)](?= ))/iuy;
const INLINE_NUMBER = /[(（]?(\d{1,3})(?:[)）、．]|\.(?!\d))/uy;

function matchAt(expression: RegExp, text: string, at: number): RegExpExecArray | null {
  expression.lastIndex = at;
  return expression.exec(text);
}

/** Where the quote that opens at `start` closes, or -1. An apostrophe inside a word closes nothing. */
function closingIndex(text: string, start: number, opening: string, closing: string): number {
  let depth = 0;
  for (let at = start + 1; at < text.length; at++) {
    const isApostrophe = "'’".includes(closing) && /[\p{Script=Latin}\d]/u.test(text.charAt(at + 1));
    if (opening === '"' && text.startsWith('\\"', at)) at++;
    else if (text[at] === closing && !isApostrophe && depth-- === 0) return at;
    else if (text[at] === opening && opening !== closing) depth++;
  }
  return -1;
}

/** Undefined if a quote is left open. */
export function tokenize(text: string): Token[] | undefined {
  const tokens: Token[] = [];
  const isOneLine = !text.trim().includes("\n");
  let lastNumber = 0;
  let spaceBefore = false;
  let at = 0;

  function take(kind: Token["kind"], content: string, length: number): void {
    const key = kind === "quote" ? "" : content.normalize("NFKC").toLowerCase();
    if (key !== "\n" || tokens.at(-1)?.key !== "\n") tokens.push({ kind, text: content, key, spaceBefore });
    spaceBefore = false;
    at += length;
  }

  /** Inside a line, a number is a list's only if it continues the count: "1. … 2. …". */
  function listMarker(): string | undefined {
    const numbered = matchAt(INLINE_NUMBER, text, at);
    const startsLine = (tokens.at(-1)?.key ?? "\n") === "\n";
    if (numbered && isOneLine && Number(numbered[1]) === lastNumber + 1 && (startsLine || lastNumber > 0)) {
      lastNumber++;
      return numbered[0];
    }
    return startsLine ? matchAt(LIST_MARKER, text, at)?.[0] : undefined;
  }

  while (at < text.length) {
    const character = text.charAt(at);
    if (character !== "\n" && /\s/.test(character)) {
      spaceBefore = true;
      at++;
      continue;
    }
    const marker = listMarker();
    const closing = CLOSING_QUOTE[character];
    if (marker) take("mark", "\n", marker.length);
    else if (closing) {
      const end = closingIndex(text, at, character, closing);
      if (end < 0) return undefined;
      const content = text.slice(at + 1, end);
      take("quote", character === '"' ? content.replaceAll('\\"', '"') : content, end + 1 - at);
    } else {
      const word = withoutFinalMarks((matchAt(ADDRESS, text, at) ?? matchAt(WORD, text, at))?.[0] ?? "");
      take(word ? "word" : "mark", word || character, word.length || 1);
    }
  }
  return tokens;
}

function withoutFinalMarks(word: string): string {
  let end = word.length;
  while (end > 0 && ".,;:!?".includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** The tokens as they were typed, but for the width of spaces. */
export function spell(tokens: Token[]): string {
  return tokens.map(({ text, spaceBefore }, index) => (spaceBefore && index > 0 ? ` ${text}` : text)).join("");
}

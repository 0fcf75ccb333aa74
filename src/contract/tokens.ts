const PIECES = /([A-Z]?[a-z]+)|(\d{1,3}|\n+| {2,})|[A-Z]+|[!-/:-@[-`{-~]+|[^\s -~]/gu;
/** Letters that no word is made of, as in a hash, are hardly merged at all. */
const UNSPEAKABLE = /^[^aeiouy]{2,}$|[^aeiouy]{5}/i;

/** A quick estimate that errs high against the o200k tokenizer. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece, word, run] of text.matchAll(PIECES)) {
    const code = piece.codePointAt(0) ?? 0;
    if (word) tokens += UNSPEAKABLE.test(word) ? word.length * 0.75 : 1 + Math.max(0, word.length - 7) / 4;
    else if (run) tokens += 1.4;
    else if (code > 127) tokens += code > 0xffff ? 3 : code < 0x530 ? 0.6 : 1.2;
    else tokens += Math.ceil(piece.length / 2);
  }
  return Math.ceil(tokens);
}

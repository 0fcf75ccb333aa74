const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d{1,3}|\n+|[!-/:-@[-`{-~]+| {2,}|[^\s -~]/gu;

/** A quick estimate that errs high against the o200k tokenizer on ordinary text. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) {
    const code = piece.codePointAt(0) ?? 0;
    if (code > 127) tokens += code > 0xffff ? 3 : code < 0x530 ? 0.6 : 1.2;
    else if (/^[A-Z]?[a-z]/.test(piece)) tokens += 1 + Math.max(0, piece.length - 7) / 4;
    else if (/^[\d\s]/.test(piece)) tokens += 1.4;
    else tokens += Math.ceil(piece.length / 2);
  }
  return Math.ceil(tokens);
}

import type { Token } from "./tokens.ts";

/** A pattern is words in order, with `(a|b)` for a choice, `[a|b]` for an optional one, and `<slot>`. */
export type Pattern<Slots> = Part<Slots>[];
type Part<Slots> = { key: string } | { choices: Pattern<Slots>[] } | { read: SlotReader<Slots> };

/** What a stretch of tokens means in some slot, or undefined if it cannot stand there. */
export type SlotReader<Slots> = (tokens: Token[], following: Token | undefined) => Partial<Slots> | undefined;

export interface TokenMatch<Slots> {
  end: number;
  slots: Partial<Slots>;
}

const MAX_SLOT_TOKENS = 40;
const PIECES = /<\w+>|[()[\]|]|\p{Script=Han}|\n|[^\s()[\]|<\p{Script=Han}]+/gu;

export function compile<Slots>(source: string, readers: Record<string, SlotReader<Slots>> = {}): Pattern<Slots> {
  const pieces = (source.match(PIECES) ?? []).values();

  function choicesUntilClosed(): Pattern<Slots>[] {
    const choices: Pattern<Slots>[] = [];
    let parts: Pattern<Slots> = [];
    for (let piece = pieces.next().value; piece && piece !== ")" && piece !== "]"; piece = pieces.next().value) {
      if (piece === "|") {
        choices.push(parts);
        parts = [];
      } else parts.push(partOf(piece));
    }
    return [...choices, parts];
  }

  function partOf(piece: string): Part<Slots> {
    if (piece === "(") return { choices: choicesUntilClosed() };
    if (piece === "[") return { choices: [...choicesUntilClosed(), []] };
    if (!piece.startsWith("<")) return { key: piece };
    const read = readers[piece.slice(1, -1)];
    if (!read) throw new Error(`The pattern "${source}" has an unknown slot, ${piece}.`);
    return { read };
  }

  return [{ choices: choicesUntilClosed() }];
}

function advance<Slots>(part: Part<Slots>, tokens: Token[], from: TokenMatch<Slots>): TokenMatch<Slots>[] {
  if ("key" in part) return tokens[from.end]?.key === part.key ? [{ ...from, end: from.end + 1 }] : [];
  if ("choices" in part) return part.choices.flatMap((choice) => continueMatch(choice, tokens, from));
  const found: TokenMatch<Slots>[] = [];
  const last = Math.min(tokens.length, from.end + MAX_SLOT_TOKENS);
  for (let end = from.end + 1; end <= last && tokens[end - 1]?.key !== "\n"; end++) {
    const slots = part.read(tokens.slice(from.end, end), tokens[end]);
    if (slots) found.push({ end, slots: { ...from.slots, ...slots } });
  }
  return found;
}

function continueMatch<Slots>(pattern: Pattern<Slots>, tokens: Token[], from: TokenMatch<Slots>): TokenMatch<Slots>[] {
  let reached = [from];
  for (const part of pattern) {
    reached = reached.flatMap((match) => advance(part, tokens, match));
    if (reached.length === 0) break;
  }
  return reached;
}

/** Every way in which the pattern fits the tokens from `at`. */
export function matchesAt<Slots>(pattern: Pattern<Slots>, tokens: Token[], at: number): TokenMatch<Slots>[] {
  return continueMatch(pattern, tokens, { end: at, slots: {} });
}

/** The slots of the first way in which the pattern fits all the tokens. */
export function matchWhole<Slots>(pattern: Pattern<Slots>, tokens: Token[]): Partial<Slots> | undefined {
  return matchesAt(pattern, tokens, 0).find(({ end }) => end === tokens.length)?.slots;
}

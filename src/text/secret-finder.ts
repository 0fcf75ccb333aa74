const NAMED_ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** Below this length a Base64 form would match ordinary words. */
const MIN_BASE64_LENGTH = 8;
/** Ordinary text takes a step or two for a character. One that is made to resemble a secret everywhere takes more. */
const STEPS = { perCharacter: 8, least: 200_000, most: 8_000_000 };

const PERCENT = /(?:%[\da-f]{2}){1,4}/iy;
const PERCENT_TWICE = /(?:%25[\da-f]{2}){1,4}/iy;
const ENTITY = /&(?:amp;)?(?:#(\d{1,10})|#x([\da-f]{1,10})|(amp|lt|gt|quot|apos));/iy;
const ESCAPE = /\\u(d[89ab][\da-f]{2})\\u([\da-f]{4})|\\u([\da-f]{4})|\\([nrt])|\\([^\p{L}\p{N}\s])/iuy;

/** One character that some text can be read as, and where the text goes on. */
type Reading = [character: string, end: number];

export interface SecretMatch {
  start: number;
  end: number;
  /** The secret's place in the list. Undefined for the rest of a text that was too costly to search. */
  index?: number;
}

/** The same for both cases of a letter, and for all kinds of space. */
function folded(character: string): string {
  if (character > " " && character < "\x80") return character.toLowerCase();
  if (/\s/.test(character)) return " ";
  const other = character.toUpperCase().toLowerCase();
  return other.length === character.length ? other : character;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function utf8Length(leadByte: number): number {
  if (leadByte < 0xc0) return 1;
  if (leadByte < 0xe0) return 2;
  return leadByte < 0xf0 ? 3 : 4;
}

/** The character that is percent-encoded at `at`. `width` is 3 for %41, and 5 for %2541. */
function percentReading(text: string, at: number, pattern: RegExp, width: number): Reading[] {
  const run = matchAt(pattern, text, at)?.[0];
  if (!run) return [];
  const lead = Number.parseInt(run.slice(width - 2, width), 16);
  const length = width * utf8Length(lead);
  try {
    const once = run.slice(0, length);
    return [[decodeURIComponent(width === 3 ? once : decodeURIComponent(once)), at + length]];
  } catch {
    return [];
  }
}

function entityReadings(text: string, at: number): Reading[] {
  const [whole, decimal, hex, name] = matchAt(ENTITY, text, at) ?? [];
  if (!whole) return [];
  const code = Math.min(0x10ffff, hex ? Number.parseInt(hex, 16) : Number(decimal));
  const reading: Reading = [
    name ? (NAMED_ENTITIES[name.toLowerCase()] ?? "") : String.fromCodePoint(code),
    at + whole.length,
  ];
  return /^&amp;./i.test(whole) ? [reading, ["&", at + 5]] : [reading];
}

function escapeReadings(text: string, at: number): Reading[] {
  const [whole, high, low, unit, space, sign] = matchAt(ESCAPE, text, at) ?? [];
  if (!whole) return [];
  const units = [high, low, unit].flatMap((hex) => (hex ? Number.parseInt(hex, 16) : []));
  return [[sign ?? (space ? " " : String.fromCharCode(...units)), at + whole.length]];
}

/** Every character that a URL, HTML or JSON encoder, applied once or twice, may have turned into the text at `at`. */
function readingsAt(text: string, at: number): Reading[] {
  const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
  const plain: Reading = [character, at + character.length];
  if (character === "%")
    return [plain, ...percentReading(text, at, PERCENT, 3), ...percentReading(text, at, PERCENT_TWICE, 5)];
  if (character === "&") return [plain, ...entityReadings(text, at)];
  if (character === "\\") return [plain, ...escapeReadings(text, at)];
  return character === "+" ? [plain, [" ", at + 1]] : [plain];
}

function formsOf(secret: string): string[] {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(secret))).replace(/=+$/, "");
  const forms = [secret.trim() || secret, ...(base64.length < MIN_BASE64_LENGTH ? [] : [base64])];
  return forms.map((form) => Array.from(form, folded).join(""));
}

/**
 * Finds secrets in text, in any case and common encoding. One regular expression for them all would be too large to
 * compile, so the text is followed through their sorted list. The time does not grow with their number.
 */
export class SecretFinder {
  readonly #forms: { text: string; index: number }[];
  /** Matches wherever a secret may begin. */
  readonly #starts: RegExp;

  constructor(secrets: string[]) {
    this.#forms = secrets.flatMap((secret, index) => formsOf(secret).map((text) => ({ text, index })));
    this.#forms.sort((a, b) => {
      if (a.text === b.text) return a.index - b.index;
      return a.text < b.text ? -1 : 1;
    });
    const first = new Set(this.#forms.map(({ text }) => `\\u{${text.codePointAt(0)?.toString(16)}}`));
    this.#starts = new RegExp(`[%&+\\\\${first.has("\\u{20}") ? "\\s" : ""}${[...first].join("")}]`, "giu");
  }

  /** From left to right, the longest at each place. */
  *findAll(text: string): Generator<SecretMatch> {
    const budget = { steps: Math.min(STEPS.most, STEPS.least + STEPS.perCharacter * text.length) };
    for (let from = 0; ; ) {
      const match = matchAt(this.#starts, text, from);
      if (!match) return;
      const found = this.#longestAt(text, match.index, budget);
      if (budget.steps < 0) return yield { start: match.index, end: text.length };
      if (found) yield found;
      from = found?.end ?? match.index + match[0].length;
    }
  }

  #longestAt(text: string, start: number, budget: { steps: number }): SecretMatch | undefined {
    let best: (SecretMatch & { depth: number }) | undefined;
    /** The forms from `low` to `high` begin with the `depth` units that the text up to `at` was read as. */
    const open = [{ at: start, depth: 0, low: 0, high: this.#forms.length }];
    for (let state = open.pop(); state && budget.steps-- >= 0; state = open.pop()) {
      const { at, depth } = state;
      const shortest = this.#forms[state.low];
      const isLonger = !best || depth > best.depth || (depth === best.depth && at > best.end);
      if (shortest?.text.length === depth && isLonger) best = { start, end: at, index: shortest.index, depth };
      if (at >= text.length) continue;
      for (const [read, end] of readingsAt(text, at)) {
        const character = folded(read);
        let { low, high } = state;
        for (let unit = 0; unit < character.length; unit++) {
          const code = character.charCodeAt(unit);
          low = this.#firstFrom(code, depth + unit, low, high);
          high = this.#firstFrom(code + 1, depth + unit, low, high);
        }
        if (low < high) open.push({ at: end, depth: depth + character.length, low, high });
      }
    }
    return best;
  }

  /** The first form in a range whose unit at `depth` is `code` or above. */
  #firstFrom(code: number, depth: number, from: number, to: number): number {
    let [low, high] = [from, to];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#forms[middle]?.text.charCodeAt(depth) ?? 0) >= code) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

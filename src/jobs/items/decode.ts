import { detectAll } from "jschardet";
import { invalid, LegworkError } from "../../base/errors.ts";
import { badItems, lineAt, type Source } from "./source.ts";

const SAVE_AS = 'Save it as .xlsx or "CSV UTF-8", and send that.';
const WESTERN = "windows-1252";

/** What offices save text in: the detector's name for each, and the decoder's. */
const ENCODINGS: Record<string, string> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16le",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  macroman: "macintosh",
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((last) => [`windows-125${last}`, `windows-125${last}`])),
  ...Object.fromEntries(["gb18030", "big5", "shift_jis", "euc-kr"].map((name) => [name, name])),
};

/** A list of names gives the detector little to go on, so it must be this much surer of another encoding than of the Western one. */
const MARGIN = 2.5;
/** A sign or a capital inside a word (£ukasz, Micha³, JosŽ), or four accents in a row. */
const BROKEN_WORD = /[£¥¼½¾¹³ˆ‡]\p{Ll}|\p{L}{3}[¹³]|\p{Ll}[^\P{Lu}A-Z]|[^\p{ASCII}\s]{4}/u;
/** How UTF-8 looks when it is read as Windows-1252. */
const STRAY_UTF8 = /^ï»¿|[ÂÃ][\x80-\xbf]/;
/** The detector reads only the start of what it is given. */
const SAMPLE_BYTES = 100_000;

type Decoded = Pick<Source, "notes"> & { text: string; encoding: string };

function decoderFor(label: string): TextDecoder {
  try {
    return new TextDecoder(label);
  } catch {
    throw invalid("encoding", `"${label}" is not known. Give a name such as utf-8, windows-1250 or shift_jis.`);
  }
}

function decodeAs(bytes: Uint8Array, label: string): Decoded {
  const isBigEndian = /^utf-16/i.test(label) && bytes[0] === 0xfe && bytes[1] === 0xff;
  const decoder = decoderFor(isBigEndian ? "utf-16be" : label);
  return { text: decoder.decode(bytes), encoding: decoder.encoding, notes: [] };
}

/** Where the bytes that the encoding has no letter for begin; -1 if there are none. A file may hold U+FFFD itself. */
function damageIn(bytes: Uint8Array, { text, encoding }: Decoded): number {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return -1;
  } catch {
    return text.indexOf("\ufffd");
  }
}

function guessesFor(bytes: Uint8Array): { encoding: string; confidence: number }[] {
  const firstAccent = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(Math.max(0, Math.floor(firstAccent / SAMPLE_BYTES) * SAMPLE_BYTES));
  return detectAll(sample, { minimumThreshold: 0, detectEncodings: Object.keys(ENCODINGS) }).flatMap((guess) => {
    const encoding = ENCODINGS[guess.encoding?.toLowerCase() ?? ""];
    return encoding ? { encoding, confidence: guess.confidence } : [];
  });
}

/** The first word that two readings disagree on, as each has it. */
function differenceOf(western: Decoded, other: Decoded): string {
  const at = western.text.split("").findIndex((unit, index) => unit !== other.text[index]);
  const start = at - (/[^\s,;|"]{0,20}$/.exec(western.text.slice(Math.max(0, at - 20), at))?.[0].length ?? 0);
  const wordIn = ({ text }: Decoded): string | undefined => /^[^\r\n\t,;|"]{0,30}/.exec(text.slice(start))?.[0];
  return `Line ${lineAt(western.text, at)} reads "${wordIn(western)}" in ${WESTERN}, and "${wordIn(other)}" in ${other.encoding}.`;
}

/** Unicode shows itself. The older encodings all take any bytes, so a guess at one is only ever offered, never typed. */
function decodeUnnamed(bytes: Uint8Array): Decoded {
  const guesses = guessesFor(bytes);
  const [best] = guesses;
  if (!best) throw badItems(`The file is not text, or is damaged. ${SAVE_AS}`);
  const guessed = decodeAs(bytes, best.encoding);
  if (best.encoding.startsWith("utf-")) return guessed;

  const western = decodeAs(bytes, WESTERN);
  if (STRAY_UTF8.test(western.text)) return decodeAs(bytes, "utf-8");
  if (western.text === guessed.text) return western;
  const trustInWestern = guesses.find(({ encoding }) => encoding === WESTERN)?.confidence ?? 0;
  const difference = differenceOf(western, guessed);
  if (best.confidence <= MARGIN * trustInWestern && !BROKEN_WORD.test(western.text))
    return { ...western, notes: [`The file was read as ${WESTERN}. ${difference}`] };
  const message = `items: The file is neither UTF-8 nor plainly Windows-1252. ${difference} Choose its encoding, or save it as .xlsx or "CSV UTF-8".`;
  throw new LegworkError("invalid_request", message, { field: "encoding", encoding: best.encoding });
}

/** The text of a file, in the `encoding` that its user named, or else the one that it shows. */
export function decodeText(bytes: Uint8Array, encoding?: string): Decoded {
  if (bytes.length === 0) return decodeAs(bytes, "utf-8");
  const decoded = encoding ? decodeAs(bytes, encoding) : decodeUnnamed(bytes);
  const damage = damageIn(bytes, decoded);
  if (damage >= 0)
    throw badItems(`Line ${lineAt(decoded.text, damage)} is not ${decoded.encoding} like the rest. ${SAVE_AS}`);
  // Old DOS programs end a file with Ctrl-Z, and files that were joined have a mark in the middle.
  const text = decoded.text.replace(/^\ufeff+|\cZ$(?![\s\S])/gm, "");
  if (text.includes("\0")) throw badItems(`The file is not text, or is damaged. ${SAVE_AS}`);
  return { ...decoded, text };
}

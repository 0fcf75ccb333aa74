import { extname } from "node:path";

/** Leaves room for a number within the 255 bytes that file systems allow. */
const MAX_NAME_BYTES = 200;
const MAX_EXTENSION_LENGTH = 12;
const UNSAFE = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069/\\:*?"<>|]/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

function split(name: string): [stem: string, extension: string] {
  const extension = extname(name);
  if (extension.length > MAX_EXTENSION_LENGTH) return [name, ""];
  return [name.slice(0, name.length - extension.length), extension];
}

const trimEnd = (name: string): string => name.replace(/[\s.]+$/, "");

/** The nearest name that is a single, ordinary path segment on every platform. */
export function safeFileName(wanted: string): string {
  const last = wanted.slice(-2000).split(/[/\\]/).at(-1) ?? "";
  const [stem, extension] = split(trimEnd(last.replace(UNSAFE, "_").trim()));
  const letters = [...stem].slice(0, MAX_NAME_BYTES);
  while (Buffer.byteLength(letters.join("") + extension) > MAX_NAME_BYTES) letters.pop();
  const name = trimEnd(letters.join("") + extension) || "file";
  return WINDOWS_DEVICE.test(name) ? safeFileName(`_${name}`) : name;
}

/** `report.pdf`, then `report (2).pdf`, and so on. */
export function numberedName(name: string, number: number): string {
  const [stem, extension] = split(name);
  return number === 1 ? name : `${stem} (${number})${extension}`;
}

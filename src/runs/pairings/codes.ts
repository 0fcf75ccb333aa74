import { randomInt } from "node:crypto";

/** Crockford's: no letter that is easily taken for a digit. Twelve of them are 60 bits, too many to guess. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

const group = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");

export const newCode = (): string => [group(), group(), group()].join("-");

/** A code as it was meant, however it was typed or pasted. */
export function plainCode(typed: string): string {
  const characters = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^\dA-Z]/g, "");
  return characters.replaceAll("O", "0").replace(/[IL]/g, "1");
}

import { hasPassword, maskPasswords } from "./address-passwords.ts";
import { isRecord } from "./json.ts";

const NAMED_ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };
/** Below this length a Base64 form would match ordinary words. */
const MIN_BASE64_LENGTH = 8;

/** Every way in which one character survives a URL, HTML or JSON encoder, applied once or twice. */
function characterPattern(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const percent = [...Buffer.from(character)].map((byte) => `%(?:25)?${byte.toString(16).padStart(2, "0")}`);
  const units = character.split("").map((unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const forms = [percent.join(""), `&(?:amp;)?#0*${code};`, `&(?:amp;)?#x0*${code.toString(16)};`, units.join("")];
  const entity = NAMED_ENTITIES[character];
  if (entity) forms.push(`&(?:amp;)?${entity};`);
  if (/\s/.test(character)) forms.push("\\+", "\\\\[nrt]", "\\s");
  else forms.push(/[\p{L}\p{N}]/u.test(character) ? character : `\\\\?\\u{${code.toString(16)}}`);
  return `(?:${forms.join("|")})`;
}

function secretPattern(value: string): string {
  const spelled = [...(value.trim() || value)].map(characterPattern).join("");
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  return base64.length < MIN_BASE64_LENGTH ? spelled : `${spelled}|${[...base64].map(characterPattern).join("")}`;
}

/** Replaces secrets, in any case and common encoding, by their `{{name}}`, and masks the password of any address. A session has one. */
export class Redactor {
  #secrets: { name: string; value: string; source: string }[] = [];
  #all: RegExp | undefined;

  add(name: string, value: string): void {
    if (!value || this.#secrets.some((secret) => secret.value === value)) return;
    this.#secrets.push({ name, value, source: secretPattern(value) });
    this.#secrets.sort((a, b) => b.value.length - a.value.length);
    // Placeholders match first and are kept, so that redacting twice changes nothing.
    const placeholders = this.#secrets.map((secret) => RegExp.escape(`{{${secret.name}}}`));
    const sources = this.#secrets.map((secret) => `(${secret.source})`);
    this.#all = new RegExp([...placeholders, ...sources].join("|"), "giu");
  }

  /** The source of a `giu` expression that matches any secret, for code that runs inside a page. */
  get source(): string | undefined {
    return this.#all && this.#secrets.map((secret) => secret.source).join("|");
  }

  text(text: string): string {
    const masked = maskPasswords(text);
    if (!this.#all) return masked;
    return masked.replace(this.#all, (match: string, ...groups: unknown[]) => {
      const secret = this.#secrets.find((_, index) => groups[index] !== undefined);
      return secret ? `{{${secret.name}}}` : match;
    });
  }

  /** A copy of JSON data of a known shape, with every string value redacted. A secret "name" must not rename a field. */
  deep<T>(data: T): T {
    if (!this.#mayChange(data)) return data;
    return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
      typeof value === "string" ? this.text(value) : value,
    );
  }

  /** Likewise for data whose keys a model or a page chose: those are redacted too, unless `isKnown`. */
  freeForm(data: unknown, isKnown: (key: string) => boolean = () => false): unknown {
    if (!this.#mayChange(data)) return data;
    return JSON.parse(JSON.stringify(data), (_, value: unknown) => {
      if (!isRecord(value)) return typeof value === "string" ? this.text(value) : value;
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [isKnown(key) ? key : this.text(key), each]),
      );
    });
  }

  #mayChange(data: unknown): boolean {
    return data !== undefined && (this.#all !== undefined || hasPassword(data));
  }
}

import { SecretFinder } from "../text/secret-finder.ts";
import { hasPassword, maskPasswords } from "./address-passwords.ts";
import { isRecord } from "./json.ts";

/** No placeholder is longer. */
const PLACEHOLDER_LENGTH = 220;

/** A secret that is part of a placeholder's name is left there, so that redacting twice changes nothing. */
function standsInPlaceholder(text: string, start: number, end: number, names: string[]): boolean {
  const from = Math.max(0, start - PLACEHOLDER_LENGTH);
  const near = text.slice(from, start + PLACEHOLDER_LENGTH);
  const opening = near.lastIndexOf("{{", start - from);
  const closing = near.indexOf("}}", opening);
  if (opening < 0 || closing < 0 || from + closing + 2 < end) return false;
  const name = near.slice(opening + 2, closing);
  return name === "hidden" || names.includes(name);
}

/** Replaces secrets, in any case and common encoding, by their `{{name}}`, and masks the password of any address. A session has one. */
export class Redactor {
  /** Each secret's name, by its value. */
  readonly #names = new Map<string, string>();
  #prepared: { finder: SecretFinder; names: string[]; source: string } | undefined;

  add(name: string, value: string): void {
    if (!value || this.#names.has(value)) return;
    this.#names.set(value, name);
    this.#prepared = undefined;
  }

  /** The secrets as a JSON list, for code that runs inside a page. */
  get source(): string | undefined {
    return this.#names.size > 0 ? this.#prepare().source : undefined;
  }

  text(text: string): string {
    const masked = maskPasswords(text);
    if (this.#names.size === 0) return masked;
    const { finder, names } = this.#prepare();
    let [redacted, done] = ["", 0];
    for (const { start, end, index } of finder.findAll(masked)) {
      if (index !== undefined && standsInPlaceholder(masked, start, end, names)) continue;
      redacted += `${masked.slice(done, start)}{{${names[index ?? -1] ?? "hidden"}}}`;
      done = end;
    }
    return redacted + masked.slice(done);
  }

  /** A copy of JSON data of a known shape, with every string value redacted. A secret "name" must not rename a field. */
  deep<T>(data: T): T {
    if (!this.#mayChange(data)) return data;
    return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
      typeof value === "string" ? this.text(value) : value,
    );
  }

  /**
   * `deep` for data whose keys a model or a page chose: keys are redacted too, unless `isKnown`.
   */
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
    return data !== undefined && (this.#names.size > 0 || hasPassword(data));
  }

  #prepare(): { finder: SecretFinder; names: string[]; source: string } {
    if (this.#prepared) return this.#prepared;
    const values = [...this.#names.keys()];
    this.#prepared = {
      finder: new SecretFinder(values),
      names: [...this.#names.values()],
      source: JSON.stringify(values),
    };
    return this.#prepared;
  }
}

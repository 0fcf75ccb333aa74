import { SecretFinder } from "../../text/secret-finder.ts";
import { allRoots, elementsIn, queryAll } from "./tree.ts";

let secrets: { source: string; finder: SecretFinder } | undefined;
let masks: Animation[] = [];

/** Fields that were given a secret. The page may have reformatted or split it, so they are hidden whole. */
export const secretFields = new WeakSet<Element>();

export function setSecrets(source: string | undefined): void {
  if (source !== secrets?.source)
    secrets = source ? { source, finder: new SecretFinder(JSON.parse(source)) } : undefined;
}

export function isConcealed(field: Element): boolean {
  if (secretFields.has(field) || field.matches("input[type=password]")) return true;
  return !["none", ""].includes(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
}

/** Shortens text, but never through a secret: half of one would get past redaction. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const split = secrets?.finder.findAll(text).find(({ end }) => end > length);
  return `${text.slice(0, Math.min(length, split?.start ?? length)).toWellFormed()}…`;
}

/** Paints over every secret, or takes the paint off. An animation does that without touching the DOM. */
export function maskSecrets(on: boolean): void {
  for (const mask of masks) mask.cancel();
  masks = [];
  const finder = secrets?.finder;
  if (!on || !finder) return;
  const tells = (text: string | null): boolean => !finder.findAll(text ?? "").next().done;
  const telling = queryAll("input,textarea,[contenteditable]").filter(
    (field) =>
      secretFields.has(field) || ("value" in field && tells(`${field.value} ${field.getAttribute("placeholder")}`)),
  );
  const queue: (Element | ShadowRoot)[] = allRoots().map((root) =>
    root instanceof Document ? root.documentElement : root,
  );
  for (const holder of queue) {
    if (!tells(holder?.textContent)) continue;
    const inner = elementsIn(holder).filter((child) => tells(child.textContent));
    const rest = [...holder.childNodes].filter((node) => !inner.some((child) => child === node));
    if (tells(rest.map((node) => node.textContent).join("")))
      telling.push(holder instanceof ShadowRoot ? holder.host : holder);
    queue.push(...inner);
  }
  const paint = { filter: "contrast(0) blur(5px)", backgroundColor: "black" };
  masks = telling.map((element) => element.animate([paint, paint], { duration: 60_000 }));
}

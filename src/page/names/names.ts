import { declaredRole, isChoice, isField, labelsOf } from "../dom/roles.ts";
import { lineage, referencedBy, rootOf } from "../dom/tree.ts";
import { namesFromFrame } from "./frame-names.ts";
import { fieldBefore, nearbyLabel } from "./nearby.ts";
import { hasWords, textOf, tidy } from "./text.ts";

const MAX_RUN = 6;
const ICON_CLASS =
  /^(?:fa|bi|mdi|icon|ico|glyphicon|lucide|ti|pi|ri|octicon|feather|ion|la|bx)-([a-z][\w-]+)$|^([a-z-]+)-icon$/;
const ICON_STYLE = /^(fw|lg|sm|xs|solid|regular|light|brands|spin|only|button|btn|left|right|nav|svg|wrapper)$/;
const STYLING_CLASS =
  /^(btn|button|icon|col|row|form|input|custom|text|active|nav|float|css|ui|js|is|has|[a-z]{1,2})(-|_|$)/;

/** Icon sets name the drawing; people name what it does. */
const ICON_MEANINGS = new Map(
  Object.entries({
    ...{
      times: "close",
      x: "close",
      xmark: "close",
      bars: "menu",
      trash: "delete (trash)",
      "trash alt": "delete (trash)",
    },
    ...{
      pen: "edit",
      pencil: "edit",
      "pencil alt": "edit",
      cog: "settings",
      gear: "settings",
      "magnifying glass": "search",
    },
  }),
);

export interface Naming {
  /** What the snapshot calls it. */
  name: string;
  /** The page gave it no name; this one comes from its surroundings, its icon or its markup. */
  inferred: boolean;
  /** Everything else that a person might call it. */
  aliases(): string[];
}

const spelledOut = (identifier: string): string =>
  tidy(identifier.replace(/([a-z])([A-Z\d])/g, "$1 $2").replace(/[-_[\].#]+/g, " "));

function iconName(control: Element): string {
  for (const element of [control, ...control.querySelectorAll("i,svg,use,img,span")].slice(0, 8)) {
    const given =
      element.getAttribute("title") ?? element.getAttribute("data-icon") ?? element.getAttribute("data-testid");
    if (given) return spelledOut(given.replace(/Icon$/, ""));
    for (const name of element.classList) {
      const [, prefixed, suffixed] = ICON_CLASS.exec(name) ?? [];
      const icon = prefixed ?? suffixed;
      if (icon && !ICON_STYLE.test(icon)) return spelledOut(icon);
    }
    const source = element.matches("use,img,input")
      ? (element.getAttribute("href") ?? element.getAttribute("src"))
      : null;
    const file = source && !source.startsWith("data:") && /([\w-]+)(\.\w+)?(\?.*)?$/.exec(source)?.[1];
    if (file) return spelledOut(file.replace(/^icon[-_]/, ""));
  }
  return "";
}

/** Words that a style sheet writes into an element. */
function generatedText(control: Element): string {
  const texts = ["::before", "::after"].map((part) => /^"(.*?)"/.exec(getComputedStyle(control, part).content)?.[1]);
  return tidy(texts.filter((text) => text && /\p{L}{2}/u.test(text)).join(" "));
}

/** The last resort: what the page's own code calls it. */
function markupName(control: Element, role: string): string {
  const generated = (id: string): boolean => !/^[a-z]/i.test(id) || /\d{4}|[\da-f]{8}/.test(id);
  const ids = isChoice(role) ? ["id", "value", "name"] : ["name", "id", "data-action"];
  const identifier = ids.map((name) => control.getAttribute(name) ?? "").find((id) => id && !generated(id));
  const className = [...control.classList].find((name) => !STYLING_CLASS.test(name) && !generated(name));
  const path = control instanceof HTMLAnchorElement ? control.pathname.split("/").findLast(Boolean) : undefined;
  return spelledOut(identifier ?? className ?? path ?? "");
}

function labelText(control: Element): string {
  const except = (element: Element): boolean => element === control || element.matches("[role=listbox],button");
  // A custom element keeps its input in a shadow root, while the label is on or for the host.
  const host = lineage(control).find((at) => at !== control && rootOf(at) === control.getRootNode());
  const wrapping = host && lineage(control).find((at) => at.localName === "label");
  const labels = [...labelsOf(control), ...(host ? labelsOf(host) : [])];
  const text = (labels.length || !wrapping ? labels : [wrapping]).map((label) =>
    textOf(label, { spoken: true, except }),
  );
  return tidy(text.join(" ")) || (host?.getAttribute("label") ?? host?.getAttribute("aria-label") ?? "");
}

/** The hidden select that a widget such as Select2 draws itself for. */
export function backingSelect(widget: Element): HTMLSelectElement | undefined {
  for (const at of lineage(widget).slice(0, 6)) {
    const before = at.previousElementSibling;
    if (before instanceof HTMLSelectElement) return before.getBoundingClientRect().height <= 1 ? before : undefined;
  }
  return undefined;
}

function contentName(control: Element, role: string): string {
  // What has no role was not made for screen readers, so its hidden text is just hidden.
  const pictured = control.matches("[alt]") || control.querySelector("[alt],[aria-label],title") !== null;
  if (role === "clickable" && !pictured) return textOf(control);
  if (!(control instanceof HTMLInputElement)) return control.getAttribute("alt") ?? textOf(control, { spoken: true });
  const fallback = { submit: "Submit", reset: "Reset" }[control.type] ?? "";
  return control.alt || control.value || fallback;
}

/** "Address (2)", after the field that begins a short run of nameless ones. */
function nameAfter(field: Element): string {
  let before = fieldBefore(field);
  for (let count = 2; before && count <= MAX_RUN; count++) {
    const { name } = namingOf(before, undefined, false);
    if (name) return `${name.replace(/:$/, "")} (${count})`;
    before = fieldBefore(before);
  }
  return "";
}

export function namingOf(control: Element, role = declaredRole(control) ?? "clickable", mayBorrow = true): Naming {
  const attribute = (name: string): string => tidy(control.getAttribute(name) ?? "");
  const field = isField(role);
  // A field that names itself after its own value has no name.
  const labellers = referencedBy(control, "aria-labelledby").filter((label) => !field || !control.contains(label));
  const select = field && !(control instanceof HTMLSelectElement) ? backingSelect(control) : undefined;
  const content = field || (control instanceof HTMLInputElement && isChoice(role)) ? "" : contentName(control, role);
  const declared = [
    tidy(labellers.map((label) => textOf(label, { spoken: true })).join(" ")),
    select ? labelText(select) : "",
    attribute("aria-label"),
    role === "link" ? "" : labelText(control),
    content,
  ];
  const hints = [
    attribute("placeholder") || attribute("data-placeholder") || attribute("aria-placeholder"),
    attribute("title"),
  ];
  const fromFrame = field ? namesFromFrame(control) : [];
  const aliases = (): string[] => [
    ...declared,
    ...hints,
    ...fromFrame,
    content && control.childElementCount > 0 ? textOf(control) : "",
  ];
  const outer = field ? control.parentElement?.closest("[role=combobox]") : undefined;
  if (outer && declaredRole(outer)) {
    return {
      name: `${declared.find(hasWords) ?? "value"} in ${namingOf(outer).name}`,
      inferred: true,
      aliases: () => [],
    };
  }
  // A count on an icon says little without the icon.
  const badged = /^\d+$/.test(content) && declared.find(hasWords) === content ? iconName(control) : "";
  const named = badged
    ? `${badged} ${content}`
    : role === "clickable" && hasWords(content)
      ? content
      : declared.find(hasWords);
  if (named) return { name: named, inferred: false, aliases: () => [named, ...aliases()].filter(Boolean) };

  // Text that is far off says less than a name attribute that is a word.
  const climb = /^[a-z_-]{4,}$/i.test(attribute("name")) ? 3 : undefined;
  const nearby = field || isChoice(role) ? nearbyLabel(select ?? control, role, climb) : "";
  const icon = field ? "" : iconName(control);
  const drawn = field ? "" : generatedText(control);
  const guesses = [nearby, ...hints, ...fromFrame, drawn, ICON_MEANINGS.get(icon) ?? icon, content];
  // A bare box that listens for clicks is most likely a checkbox.
  const lastResort = (): string =>
    field ? (mayBorrow ? nameAfter(control) : "") : role === "clickable" ? nearbyLabel(control, "checkbox", 1) : "";
  const name = guesses.find(Boolean) ?? (markupName(control, role) || lastResort());
  return { name, inferred: true, aliases: () => [name, icon, ...aliases()].filter(Boolean) };
}

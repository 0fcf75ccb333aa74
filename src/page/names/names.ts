import { ariaOf } from "../dom/aria.ts";
import { boxOf, gapBetween } from "../dom/boxes.ts";
import { isCodeEditor } from "../dom/code-editors.ts";
import { declaredRole, isChoice, isField, labelsOf } from "../dom/roles.ts";
import { lineage, referencedBy, rootOf } from "../dom/tree.ts";
import { captionOf } from "./captions.ts";
import { namesFromFrame } from "./frame-names.ts";
import { neighboursOf } from "./neighbours.ts";
import { hasWords, isOpenList, textOf, tidy } from "./text.ts";

const MAX_RUN = 6;
const RUN_GAP_PX = 400;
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
  /** The text on the page that an inferred name was read from. */
  caption?: Element | undefined;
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
      // As in "ui-icon ui-icon-down", where the first class only names the set.
      const variant = name.endsWith("-icon") && [...element.classList].find((other) => other.startsWith(`${name}-`));
      const drawing = variant ? variant.slice(name.length + 1) : "";
      if (drawing && !ICON_STYLE.test(drawing)) return spelledOut(drawing);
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

/** The last resort: what the page's own code calls it. */
function markupName(control: Element, role: string): string {
  const generated = (id: string): boolean =>
    !/^[a-z]/i.test(id) || (isField(role) && !/[a-z]{3}/i.test(id)) || /\d{4}|[\da-f]{8}/.test(id);
  const ids = isChoice(role) ? ["id", "value", "name"] : ["name", "id", "data-action"];
  const identifier = ids.map((name) => control.getAttribute(name) ?? "").find((id) => id && !generated(id));
  // A field's class tells how it looks, never what it is for.
  const classes = isField(role) || isChoice(role) ? [] : [...control.classList];
  const className = classes.find((name) => !STYLING_CLASS.test(name) && !generated(name));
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
    if (before instanceof HTMLSelectElement && !at.matches("select,input:not([role])"))
      return before.getBoundingClientRect().height <= 1 ? before : undefined;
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
  const run = neighboursOf(field).filter(({ isAfter }) => !isAfter);
  for (const [at, { element, text }] of run.slice(0, MAX_RUN).entries()) {
    const isAlike = !text && element.localName === field.localName;
    if (!isAlike || gapBetween(boxOf(element), boxOf(field)) > RUN_GAP_PX) break;
    const { name } = namingOf(element, undefined, false);
    if (name) return `${name.replace(/:$/, "")} (${at + 2})`;
  }
  return "";
}

const attributeOf = (control: Element, name: string): string => tidy(ariaOf(control, name) ?? "");

/** The names that the page gives, best first. `content` is what the control itself says. */
function declaredNames(control: Element, role: string, content: string): string[] {
  const field = isField(role);
  const ownLabel = attributeOf(control, "aria-label");
  // A field that names itself after its own value has no name.
  const said = (label: Element): string => {
    if (label === control && ownLabel) return ownLabel;
    return field && control.contains(label) ? "" : textOf(label, { spoken: true });
  };
  const select = field && !(control instanceof HTMLSelectElement) ? backingSelect(control) : undefined;
  return [
    tidy(referencedBy(control, "aria-labelledby").map(said).join(" ")),
    select ? labelText(select) : "",
    ownLabel,
    role === "link" ? "" : labelText(control),
    content,
  ];
}

/** For what the page has not named: by its surroundings, its hints, its icon or its markup. */
function guessedName(
  control: Element,
  role: string,
  hints: string[],
  mayBorrow: boolean,
): Pick<Naming, "name" | "caption"> {
  if (isField(role) || isChoice(role)) {
    const ownWords = role === "combobox" && !control.matches("input") ? textOf(control, { except: isOpenList }) : "";
    const caption = captionOf(control, role, hasWords(`${hints[0]}${ownWords}`));
    const name =
      caption?.text ??
      [...hints, ownWords, isChoice(role) ? iconName(control) : ""].find(Boolean) ??
      markupName(control, role);
    return { name: name || (mayBorrow && isField(role) ? nameAfter(control) : ""), caption: caption?.element };
  }
  const icon = iconName(control);
  const name =
    [...hints, ICON_MEANINGS.get(icon) ?? icon, contentName(control, role)].find(Boolean) ?? markupName(control, role);
  // A bare box that listens for clicks is most likely a checkbox.
  const caption = name || role !== "clickable" ? undefined : captionOf(control, "checkbox");
  const isBeside = caption && control.parentElement?.contains(caption.element);
  return isBeside ? { name: caption.text, caption: caption.element } : { name };
}

export function namingOf(control: Element, role = declaredRole(control) ?? "clickable", mayBorrow = true): Naming {
  const field = isField(role);
  const content = field || (control instanceof HTMLInputElement && isChoice(role)) ? "" : contentName(control, role);
  // A code editor's own label is the library's, and may change with the caret.
  const caption =
    role === "textbox" && control.ariaLabel && isCodeEditor(control) ? captionOf(control, role)?.text : "";
  const declared = [caption ?? "", ...declaredNames(control, role, content)];
  const placeholder = ["placeholder", "data-placeholder", "aria-placeholder"].map((name) => attributeOf(control, name));
  const hints = [
    placeholder.find(Boolean) ?? "",
    attributeOf(control, "title"),
    ...(field ? namesFromFrame(control) : []),
  ];
  const aliases = (...more: string[]): string[] => {
    const written = content && control.childElementCount > 0 ? textOf(control) : "";
    return [...more, ...declared, ...hints, written].filter(Boolean);
  };
  const given = role === "clickable" && hasWords(content) ? content : declared.find(hasWords);
  const outer = field ? control.parentElement?.closest("[role=combobox]") : undefined;
  if (outer && declaredRole(outer))
    return { name: `${given ?? "value"} in ${namingOf(outer).name}`, inferred: true, aliases: () => [] };
  if (given) {
    // A count on an icon says little without the icon.
    const name = given === content && /^\d+$/.test(content) ? tidy(`${iconName(control)} ${content}`) : given;
    return { name, inferred: false, aliases: () => aliases(name) };
  }
  const guess = guessedName(control, role, hints, mayBorrow);
  return { ...guess, inferred: true, aliases: () => aliases(guess.name, field ? "" : iconName(control)) };
}

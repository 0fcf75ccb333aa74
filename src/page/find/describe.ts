import type { Target } from "../../contract/actions.ts";
import { CELLS, headerOf } from "../dom/cells.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { hears } from "../dom/hook-link.ts";
import { CONTROLS, declaredRole, isAlike, isChoice, isField, MODALS, roleOf } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { childrenOf, closest, elementsIn, lineage, queryAll, referencedBy } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { headingOver } from "../names/nearby.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import type { Handle, Purpose } from "../protocol.ts";
import { mention } from "../view/control-text.ts";
import { elementsFor, leadToOnePlace } from "./locate.ts";
import { likeness } from "./match.ts";
import { isPresent } from "./presence.ts";

const PAGE_FURNITURE = "nav,header,footer,[role=navigation],[role=menubar],[role=menu],[role=tablist],[role=toolbar]";
/** Links by which the page itself says that they only lead somewhere. */
const NAVIGATION = "a:is(nav *,[role=navigation] *,[role=tab],[rel~=next],[rel~=prev],[download]):not([rel~=nofollow])";
const MAX_ROW_TEXTS = 16;

/** A link in which some words are set off, as a search's hit is. Its text is one piece. */
const isMarkedUpLink = (element: Element): boolean =>
  element.matches("a:has(*)") &&
  element.checkVisibility() &&
  [...element.childNodes].some((node) => node instanceof Text && node.data !== node.data.trim()) &&
  [...element.children].every((child) => getComputedStyle(child).display === "inline") &&
  hasWords(textOf(element));

function piecesOf(element: Element, pieces: string[] = []): string[] {
  for (const child of childrenOf(element)) {
    if (pieces.length >= MAX_ROW_TEXTS) break;
    if (child instanceof Text && hasWords(child.data)) pieces.push(tidy(child.data).slice(0, 200));
    else if (child instanceof Element && isMarkedUpLink(child)) pieces.push(textOf(child).slice(0, 200));
    else if (child instanceof Element && !child.matches("select,textarea") && child.checkVisibility())
      piecesOf(child, pieces);
  }
  return pieces;
}

/** Records have like ids or none, as `row-1` and `row-2` do. `sidebar` and `content` are parts of a page. */
function areOwnSections(a: Element, b: Element): boolean {
  const isNamedPart = ({ id }: Element): boolean => id !== "" && !/\d/.test(id);
  const sharesClass = [...a.classList].some((name) => b.classList.contains(name));
  return a !== b && !sharesClass && (isNamedPart(a) || isNamedPart(b));
}

/** The one of several like rows, cards or results that an element belongs to. */
function rowOf(element: Element, role: string): { texts: string[]; count: number } | undefined {
  const chain = lineage(element);
  const labelled = (isField(role) || isChoice(role)) && !namingOf(element, role).inferred;
  if (labelled && !closest(element, "tbody tr:has(td + td + td),[role=row]")) return undefined;
  if (chain.some((at) => at.matches(PAGE_FURNITURE) && !at.closest("article,li,tr"))) return undefined;
  const kind = element.localName + (element instanceof HTMLInputElement ? `[type="${element.type}"]` : "");
  for (const at of chain.slice(0, 7)) {
    if (at === document.body || at.matches("form:not(li *,tr *),td,th,[role=cell],[role=gridcell]")) continue;
    const listed = at.matches("tbody > tr:has(td + td),li,article,[role=row],[role=listitem],[role=option]");
    // The fields and buttons of a form are alike too, but are not records.
    if (!listed && (isField(role) || (at === element && (role !== "clickable" || closest(at, "tr,li"))))) continue;
    if (at.matches("tr") && isField(role) && at.childElementCount < 3) return undefined;
    const twins = elementsIn(at.parentElement).filter(
      (other) =>
        isAlike(at, other) &&
        (listed || !areOwnSections(at, other)) &&
        (other.matches(kind) || other.querySelector(kind)),
    );
    const texts = piecesOf(at);
    // A toolbar that stands above and below a record is no list.
    const leadsToSame = (twin: Element): boolean =>
      [...twin.querySelectorAll("a")].some((link) => leadToOnePlace([element, link]));
    const isCopy = (twin: Element): boolean =>
      twin.outerHTML === at.outerHTML || (piecesOf(twin).join() === texts.join() && leadsToSame(twin));
    if (!listed && twins.length === 2 && twins.every(isCopy)) return undefined;
    if (twins.length > 1 && (listed || texts.length > 1 || !element.matches("button,input")))
      return { texts, count: twins.length };
    if (listed && texts.length > 1) return { texts, count: 1 };
  }
  return undefined;
}

function maySubmit(element: Element, role: string): boolean {
  if (isField(role) || isChoice(role) || ["tab", "option", "treeitem"].includes(role)) return false;
  const form = element instanceof HTMLButtonElement || element instanceof HTMLInputElement ? element.form : null;
  if (form && element.matches("[type=submit],[type=image],button:not([type])")) return formMaySubmit(form);
  if (element.matches("summary,[aria-expanded],[aria-haspopup]:not([aria-haspopup=false]),[popovertarget]"))
    return false;
  if (!(element instanceof HTMLAnchorElement)) return true;
  const scripted =
    /^(#!?$|javascript:|$)/i.test(element.getAttribute("href") ?? "") ||
    element.matches("[onclick],[data-method],[data-turbo-method],[hx-post],[hx-delete]");
  // A link that listens, to a fragment that is neither a route nor on the page, is a button in disguise.
  const disguised =
    /^#\w/.test(element.getAttribute("href") ?? "") &&
    hears(element, "click") &&
    !document.getElementById(element.hash.slice(1));
  return (
    scripted ||
    disguised ||
    /\b(delete|remove|confirm|approve|cancel|unsubscribe|pay|buy|submit|send)\b/i.test(
      `${element.textContent} ${element.pathname}`,
    )
  );
}

function isSearch(form: Element): boolean {
  const fields = [...form.querySelectorAll("input:not([type=hidden],[type=submit]),textarea,select")];
  const isOneBox = fields.length === 1 && fields[0]?.matches("[type=search],[name=q]") === true;
  return isOneBox || form.closest("search,[role=search]") !== null;
}

/** Only a form that says it is a search is taken for one: most forms with no method are sent by script. */
export function formMaySubmit(form: HTMLFormElement): boolean {
  const method = form.getAttribute("method")?.toLowerCase();
  const searches = isSearch(form) || form.querySelector("input[type=search],input[name=q]") !== null;
  // One form may hold both a list's search and what is done to its ticked rows.
  const actsOnRows = form.querySelector(":is(tr,li) input[type=checkbox]:checked") !== null && !isSearch(form);
  return (
    method === "post" ||
    actsOnRows ||
    !(searches || (method === "get" && form.querySelectorAll("input:not([type=hidden]),textarea").length <= 2))
  );
}

/** Whether it lies over the page: in a dialog, or in a fixed box that has none of the page's own navigation. */
function isInDialog(element: Element): boolean {
  const isFixed = (each: Element): boolean =>
    getComputedStyle(each).position === "fixed" && !each.matches(PAGE_FURNITURE);
  return (
    closest(element, MODALS) !== undefined ||
    (element.matches("button,a,[role=button]") && lineage(element).slice(1).some(isFixed))
  );
}

function groupOf(choice: Element): string | undefined {
  const group = closest(choice, "fieldset,[role=radiogroup],[role=group]");
  const [caption] = group
    ? [...referencedBy(group, "aria-labelledby"), ...group.querySelectorAll(":scope > legend")]
    : [];
  return (caption ? textOf(caption) : group?.ariaLabel) || (choice.getAttribute("name") ?? undefined);
}

export interface Description {
  role: string;
  name: string;
  field?: string;
  inputType?: string;
  href?: string;
  form?: number;
  isSearch?: true;
  isNavigation?: true;
  inDialog?: true;
  isExpanded?: boolean;
  group?: string;
  locators: Target[];
  row?: { texts: string[]; count: number };
  box: { x: number; y: number; width: number; height: number };
  maySubmit: boolean;
}

const captionOfText = (element: Element): string =>
  element.ariaLabel ??
  (referencedBy(element, "aria-labelledby")
    .map((label) => textOf(label))
    .join(" ") ||
    textOf(element));

/** What is needed to approve an action on an element, and to find that element again another day. */
export function describe(handle: Handle, purpose: Purpose): Description {
  const element = elementOf(handle);
  // A cell that is to be written in is known by its column, since its text is about to change.
  const header = purpose === "fill" && element.matches(CELLS) ? headerOf(element) : undefined;
  const known = header ? undefined : roleOf(element);
  const role = known ?? "text";
  const name = (
    header ? tidy(header.textContent) : known ? namingOf(element, known).name : captionOfText(element)
  ).slice(0, 300);
  const findsIt = (target: Target): boolean => {
    const { elements } = elementsFor(target, purpose);
    const [found, another] = elements;
    return found !== undefined && !another && (found === element || leadToOnePlace([found, element]));
  };
  const field = [element.getAttribute("name"), element.id].find(
    (identity) => identity && known && findsIt({ field: identity }),
  );
  const row = rowOf(element, role);
  const byName: Target = { name, ...(known && { role }), exact: true };
  const locators: Target[] = [];
  if (name && findsIt(byName)) locators.push(byName);
  else if (name) {
    const classes = [...element.classList].filter((each) => !/\d/.test(each)).sort((a, b) => b.length - a.length);
    const isRecord = row !== undefined && row.texts.length > 1;
    const byClass = isRecord ? undefined : classes.map((each) => ({ ...byName, class: each })).find(findsIt);
    if (byClass) locators.push(byClass);
    const heading = headingOver(element);
    const contexts = [...(row?.texts ?? []).slice(0, 6), ...(heading ? [textOf(heading)] : [])];
    locators.push(
      ...contexts
        .filter((near) => near && near !== name)
        .map((near) => ({ ...byName, near }))
        .filter(findsIt)
        .slice(0, 3),
    );
  }
  if (field) locators.push({ field, role });
  const form = "form" in element && element.form instanceof HTMLFormElement ? element.form : closest(element, "form");
  const group = isChoice(role) ? groupOf(element) : undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    ...{
      role,
      name,
      locators,
      box: { x, y, width, height },
      // A cell is saved as its editor closes.
      maySubmit:
        purpose === "fill"
          ? element.matches(CELLS)
          : (purpose !== "select" || role === "button") && maySubmit(element, role),
    },
    ...(field && { field }),
    ...(row && { row }),
    ...(form && { form: handles.numberOf(form) }),
    ...(form && isSearch(form) && { isSearch: true }),
    ...(element.matches(NAVIGATION) && { isNavigation: true }),
    ...(isInDialog(element) && { inDialog: true }),
    ...(element.hasAttribute("aria-expanded") && { isExpanded: element.ariaExpanded === "true" }),
    ...(group && { group }),
    ...(element instanceof HTMLInputElement && { inputType: element.type }),
    ...(element instanceof HTMLAnchorElement && element.href && { href: element.href }),
  };
}

/** Candidates for a message, each with the text that sets it apart. */
export function mentionAll(list: Handle[], apart: boolean): string[] {
  return list.map(elementOf).map((element) => {
    if (!apart) return mention(element);
    const own = textOf(element);
    const holder = lineage(element)
      .slice(1, 5)
      .find((at) => textOf(at) !== own && !at.matches("td"));
    const heading = holder && holder !== document.body && textOf(holder).length < 200 ? holder : headingOver(element);
    return heading
      ? `${mention(element)} near ${JSON.stringify(clip(textOf(heading, { except: (inner) => inner === element }), 50))}`
      : mention(element);
  });
}

/** The controls whose names are most like the one that was not found. */
export function closestControls(name: string, purpose: Purpose): { text: string; likeness: number }[] {
  const scored = queryAll(CONTROLS)
    .slice(0, 3000)
    .flatMap((element) => {
      const role = declaredRole(element);
      const known = role === "link" ? (element.textContent ?? "") : role && namingOf(element, role).name;
      const fits =
        role !== undefined &&
        (purpose === "check" ? isChoice(role) : purpose === "fill" || purpose === "select" ? isField(role) : true);
      return known ? [{ element, likeness: likeness(known, name) - (fits ? 0 : 0.5) }] : [];
    });
  const ranked = scored.sort((a, b) => b.likeness - a.likeness);
  const folded = (element: Element): Element | null | undefined =>
    closest(element, "details:not([open])")?.querySelector("summary");
  return ranked
    .slice(0, 40)
    .filter(({ element, likeness: score }) => isPresent(element) || (score > 0.8 && folded(element)))
    .slice(0, 5)
    .map(({ element, likeness: score }) => {
      const section = isVisible(element) ? undefined : folded(element);
      return {
        text: section ? `${mention(element)} (inside collapsed ${mention(section)})` : mention(element),
        likeness: score,
      };
    });
}

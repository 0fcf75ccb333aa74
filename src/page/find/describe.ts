import type { Target } from "../../contract/actions.ts";
import { CELLS, headerOf } from "../dom/cells.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { isChoice, MODALS, roleOf } from "../dom/roles.ts";
import { closest, lineage, referencedBy } from "../dom/tree.ts";
import { namingOf } from "../names/names.ts";
import { headingOver } from "../names/nearby.ts";
import { textOf, tidy } from "../names/text.ts";
import type { Handle, Purpose } from "../protocol.ts";
import { elementsFor, leadToOnePlace } from "./locate.ts";
import { actionMaySubmit, isSearch } from "./may-submit.ts";
import { rowOf, SITE_NAVIGATION } from "./row-of.ts";

/** Links by which the page itself says that they only lead somewhere. */
const NAVIGATION = "a:is(nav *,[role=navigation] *,[role=tab],[rel~=next],[rel~=prev],[download]):not([rel~=nofollow])";
/** Whether it lies over the page: in a dialog, or in a fixed box that has none of the page's own navigation. */
function isInDialog(element: Element): boolean {
  const isFixed = (each: Element): boolean =>
    getComputedStyle(each).position === "fixed" && !each.matches(SITE_NAVIGATION);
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
  const ownName = (): string => (known ? namingOf(element, known).name : captionOfText(element));
  const name = (header ? tidy(header.textContent) : ownName()).slice(0, 300);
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
    role,
    name,
    locators,
    box: { x, y, width, height },
    maySubmit: actionMaySubmit(purpose, element, role),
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

import { CELLS } from "../dom/cells.ts";
import { hears } from "../dom/hook-link.ts";
import { isChoice, isField } from "../dom/roles.ts";
import type { Purpose } from "../protocol.ts";

function clickMaySubmit(element: Element, role: string): boolean {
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

export function actionMaySubmit(purpose: Purpose, element: Element, role: string): boolean {
  // A cell is saved as its editor closes.
  if (purpose === "fill") return element.matches(CELLS);
  if (purpose === "select" && role !== "button") return false;
  return clickMaySubmit(element, role);
}

export function isSearch(form: Element): boolean {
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

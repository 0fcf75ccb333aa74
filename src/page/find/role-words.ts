import { closest, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const FIELDS = ["textbox", "combobox", "spinbutton", "select", "slider"];
const DROPDOWNS = ["select", "combobox", "listbox"];

/** The snapshot's roles that each word may mean, beside the role of that name. */
const SYNONYMS: Record<string, string[]> = {
  ...{ button: ["clickable", "file"], link: ["clickable"], clickable: ["button", "link"] },
  ...{ textbox: ["combobox", "spinbutton"], searchbox: ["textbox", "combobox"], spinbutton: ["textbox"] },
  ...{ field: FIELDS, input: FIELDS, textarea: ["textbox"], password: ["textbox"] },
  ...{ select: DROPDOWNS, combobox: [...DROPDOWNS, "textbox"], listbox: DROPDOWNS, dropdown: DROPDOWNS },
  ...{ checkbox: ["switch", "menuitemcheckbox"], switch: ["checkbox"], radio: ["menuitemradio"] },
  ...{ menuitem: ["menuitemcheckbox", "menuitemradio"] },
};

const REGIONS: Record<string, string> = {
  table: "table:not(:has(table)),[role=table],[role=grid]",
  form: "form",
  main: "main,[role=main]",
  article: "article",
  list: ":is(ul,ol,[role=list]):not(nav *,li *)",
  dialog: "dialog,[role=dialog],[role=alertdialog]",
  page: "body",
};
const CONTAINERS: Record<string, string> = {
  ...REGIONS,
  ...{ heading: "h1,h2,h3,h4,h5,h6", row: "tr", cell: "td,th", columnheader: "th", listitem: "li", img: "img,svg" },
  ...{ image: "img,svg", region: "section", group: "fieldset", navigation: "nav", paragraph: "p" },
};

/** People name a control by its looks: a link drawn as a button is a button to them. */
function looksLike(element: Element, wanted: string): boolean {
  const { backgroundColor, borderTopWidth } = getComputedStyle(element);
  const boxed = backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px";
  if (wanted === "button") return boxed || element.matches("[class*=btn],[class*=button]");
  return wanted === "link"
    ? !boxed
    : wanted === "tab" && closest(element, "nav,[class*=tab]:not([class*=table])") !== undefined;
}

export function answersToRole(element: Element, role: string | undefined, word: string): boolean {
  const wanted = word.toLowerCase();
  if (role && (role === wanted || SYNONYMS[wanted]?.includes?.(role))) return true;
  if ((role === "link" || role === "button" || role === "clickable") && looksLike(element, wanted)) return true;
  if (!role && (wanted === "text" || wanted === "generic")) return true;
  const implied = Object.hasOwn(CONTAINERS, wanted) ? `,${CONTAINERS[wanted]}` : "";
  return closest(element, `[role="${CSS.escape(wanted)}"]${implied}`) !== undefined && (!role || implied !== "");
}

/** The parts of the page that a bare word such as "table" means. */
export function regionsCalled(word: string): Element[] {
  const name = word === "表格" ? "table" : word.replace(/^the /, "");
  return Object.hasOwn(REGIONS, name) ? queryAll(REGIONS[name] ?? "").filter(isVisible) : [];
}

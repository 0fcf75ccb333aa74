import { declaredRole, isChecked, isChoice, isField } from "../dom/roles.ts";
import { clip, isConcealed } from "../dom/secrets.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { hasWords, textOf } from "../names/text.ts";
import { complaintAbout, shownValue } from "./control-text.ts";

const MAX_FIELDS = 300;
const FIELDS = "input,select,textarea,[contenteditable],[role=combobox],[role=textbox],[role=checkbox],[role=switch]";
const ALERTS =
  "[role=alert],[aria-live=assertive],[class*=error i],[class*=invalid i],[class*=danger i],[id*=error i],[style*=color],font[color]";
const ERROR_MARK = /(^|[\s_-])(errors?|errorlist|errornote|invalid|alert-danger)($|[\s_-])|[a-z]Error/;
const ERROR_WORDS =
  /\b(error|invalid|required|must|failed|incorrect|wrong|cannot|can't|could not|couldn't|unable|not valid|already|too (short|long)|please (enter|correct|choose|select|fill))\b|错误|失败|必填|无效|不能/i;

function isRed(element: Element): boolean {
  const [red = 0, green = 0, blue = 0] =
    getComputedStyle(element)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  return red > 120 && red > 2 * green && red > 2 * blue;
}

function errorText(element: Element): string | undefined {
  // A wrapper round a field, a status in a table and a code sample are not complaints.
  if (
    element.matches("a,button,body,html,label[for]:not(.error),td,td *:not(form *),pre *,code *") ||
    element.querySelector(FIELDS)
  )
    return undefined;
  const text = isVisible(element) ? textOf(element) : "";
  if (!hasWords(text) || text.length > 400 || /^(0|no) errors?\b/i.test(text)) return undefined;
  const marked = ERROR_MARK.test(`${element.getAttribute("class")} ${element.id}`);
  const alerts = element.matches("[role=alert],[aria-live]");
  return marked || (alerts && isRed(element)) || ((alerts || isRed(element)) && ERROR_WORDS.test(text))
    ? text
    : undefined;
}

export interface Inspection {
  title: string;
  fields: { name: string; value: string }[];
  errors: string[];
  needsVision: boolean;
}

/** What a verifier needs to know of this document beside its text. */
export function inspect(): Inspection {
  const fields: Inspection["fields"] = [];
  const errors = queryAll(ALERTS)
    .slice(0, 200)
    .flatMap((element) => errorText(element) ?? []);
  for (const field of queryAll(FIELDS).slice(0, MAX_FIELDS)) {
    const role = declaredRole(field) ?? "";
    if ((!isField(role) && !isChoice(role)) || !isVisible(field)) continue;
    const { name } = namingOf(field, role);
    const value = isChoice(role) ? (isChecked(field) ? "checked" : "") : isConcealed(field) ? "" : shownValue(field);
    fields.push({ name, value });
    const complaint = complaintAbout(field);
    // A form that the page has emptied after sending is not at fault.
    const emptied = field.matches(":user-invalid:not([aria-invalid=true],:focus)") && shownValue(field) === "";
    if (complaint !== undefined && !emptied) errors.push(`${name}: ${clip(complaint || "invalid", 200)}`);
  }
  const needsVision = queryAll("canvas,embed,video").some((surface) => {
    const box = surface.getBoundingClientRect();
    return box.width * box.height > 15_000 && box.bottom > 0 && box.top < innerHeight && isVisible(surface);
  });
  return { title: document.title, fields, errors: [...new Set(errors)].slice(0, 20), needsVision };
}

// A native select opens its list in a window of the system's, which a screencast leaves out. For a person who sees only
// the screencast, Chrome is told to draw that list in the page.
import { closest, elementAt, focused } from "../dom/tree.ts";

const MARK = "data-legwork-list";
const STYLE = `
select[${MARK}], select[${MARK}]::picker(select) { appearance: base-select !important }
select[${MARK}] { align-items: center; overflow: hidden; white-space: nowrap; min-block-size: 0 }
select[${MARK}]::picker(select) { color: #111; background: #fff; border: 1px solid #999; box-shadow: 0 4px 12px #0004 }
select[${MARK}] option:is(:hover, :focus) { color: #fff; background: #1967d2; outline: none }`;
const OPENING_KEY = /^(?: |F4)$/;
const POLL_MS = 100;

let sheet: CSSStyleSheet | undefined;
let isWanted = false;

function drawListOf(select: Element | null | undefined): void {
  const isDropdown = select instanceof HTMLSelectElement && !select.multiple && select.size <= 1;
  if (!isWanted || !isDropdown || getComputedStyle(select).appearance === "base-select") return;
  const root = select.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  // Drawn this way it would have another size, and move what stands beside it.
  const size = { boxSizing: "border-box", width: `${select.offsetWidth}px`, height: `${select.offsetHeight}px` };
  const pinned = select.animate([size, size], { duration: 1, fill: "both" });
  select.setAttribute(MARK, "");
  select.getBoundingClientRect();
  const watch = setInterval(() => {
    if (select.matches(":open,:active")) return;
    clearInterval(watch);
    pinned.cancel();
    select.removeAttribute(MARK);
  }, POLL_MS);
}

function onPress({ isTrusted, clientX, clientY }: PointerEvent): void {
  const hit = isTrusted ? elementAt(clientX, clientY) : null;
  drawListOf(hit && closest(hit, "select"));
}

function onKey({ isTrusted, key, altKey }: KeyboardEvent): void {
  const opens = OPENING_KEY.test(key) || key === "Enter" || (altKey && key.startsWith("Arrow"));
  if (isTrusted && opens) drawListOf(focused());
}

export function drawLists(wanted: boolean): void {
  isWanted = wanted;
  addEventListener("pointerdown", onPress, true);
  addEventListener("keydown", onKey, true);
}

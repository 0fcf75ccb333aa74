import { closest, holds, lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";

const PRESSABLE = "a[href],a[onclick],button,[role=button],input[type=submit],input[type=button],li[tabindex]";
const DISABLED = ":disabled,[aria-disabled=true],[class*=disabled i],[class*=disabled i] > *";
/** What programmers call such a control, in whatever language its page is. */
const MARKED = /(?:^|[^a-z])next|(?:load|show).?more/i;
/** And what they call a place in a list, in an address. */
const POSITION = /^p$|^pg|page|offset|start|skip|from/i;
const NO_POSITION = /size|per|limit|sort|order|id$/i;
const ARROW = /^[›>→❯▶⟩]$|^\p{L}[\p{L} ]* ?[›»>→]$/u;

/** How far a list has been read. */
export interface Progress {
  page: number;
  rows: number;
  /** The name of the control that has turned the pages so far. */
  usual?: string;
  /** Names of controls that are known to show no more rows. */
  known: string[];
}

export interface Pager {
  control: Element;
  name: string;
  /** Nothing marks it as a pager, but it is the one control that follows the list. */
  isGuess: boolean;
}

function marksOf(control: Element): string {
  const holder = control.parentElement?.childElementCount === 1 ? control.parentElement : null;
  const attributes = ["class", "id", "name", "title", "aria-label", "data-testid"].map((name) =>
    control.getAttribute(name),
  );
  return [...attributes, holder?.getAttribute("class")].join(" ");
}

/** Whether a link asks for this same page with the next page's number, or with the number of rows read. */
function asksForMore(control: Element, { page, rows }: Progress, isClose: boolean): boolean {
  if (!(control instanceof HTMLAnchorElement) || control.origin !== location.origin) return false;
  const bare = (path: string): string => path.replace(/(?:\/[a-z]+)?[/-]\d+\/?$|\/$/, "");
  if (bare(control.pathname) !== bare(location.pathname) || control.href === location.href) return false;
  const here = new URLSearchParams(location.search);
  const changed = [...new URLSearchParams(control.search)].filter(([name, value]) => here.get(name) !== value);
  const inPath = control.pathname === location.pathname ? undefined : /(\d+)\/?$/.exec(control.pathname)?.[1];
  const mayBePosition = (name: string): boolean => !NO_POSITION.test(name) && (isClose || POSITION.test(name));
  const isPosition = ([name, value]: [string, string]): boolean =>
    mayBePosition(name) && [page + 1, rows, rows + 1].includes(Number(value));
  return Number(inPath) === page + 1 || changed.some(isPosition);
}

/** The control that leads to more of a list, by what its markup says and never by its words. */
export function pagerOf(items: Element[], progress: Progress): Pager | undefined {
  const last = items.at(-1);
  if (!last) return undefined;
  const inItems = new Set(items);
  const above = lineage(last);
  const distanceOf = (control: Element): number => above.findIndex((each) => holds(each, control));
  const isOutside = (control: Element): boolean =>
    !lineage(control).some((each) => inItems.has(each)) &&
    !closest(control, "thead,th,[class*=carousel i],[class*=slide i],[class*=calendar i]");
  const all = queryAll(PRESSABLE).filter((control) => isOutside(control) && isVisible(control));
  const named = all.map((control) => ({ control, name: namingOf(control).name, distance: distanceOf(control) }));
  named.sort((a, b) => a.distance - b.distance);
  const hasNumbers =
    named.some(({ name }) => name === String(progress.page + 2) || name === String(progress.page - 1)) ||
    all.some((each) => /pag/i.test(marksOf(each) + each.parentElement?.className));

  const signs: ((each: (typeof named)[number]) => boolean)[] = [
    ({ name }) => name === progress.usual && !/^\d+$/.test(name),
    ({ control }) => control.matches("[rel~=next]"),
    ({ control }) => MARKED.test(marksOf(control)),
    ({ control, name, distance }) => !progress.known.includes(name) && asksForMore(control, progress, distance <= 3),
    ({ name, control }) =>
      name === String(progress.page + 1) &&
      (hasNumbers || control.parentElement?.textContent?.includes(String(progress.page)) === true),
    ({ name, distance }) =>
      distance <= 4 && (ARROW.test(name) || /^next(?: page)?$/i.test(name)) && !progress.known.includes(name),
  ];
  const found = signs.map((sign) => named.find(sign)).find(Boolean);
  if (found) return found.control.matches(DISABLED) ? undefined : { ...found, isGuess: false };
  if (progress.page > 1 || progress.usual) return undefined;

  const follows = (control: Element): boolean =>
    Boolean(last.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING);
  const staysHere = (control: Element): boolean =>
    !(control instanceof HTMLAnchorElement) ||
    (control.origin === location.origin && control.pathname === location.pathname);
  const sendsFields = (control: Element): boolean =>
    control.matches("button:not([type=button]),[type=submit]") &&
    Boolean(control.closest("form")?.querySelector("input:not([type=hidden],[type=submit]),textarea"));
  const [only, another] = named.filter(
    ({ control, name, distance }) =>
      distance <= 4 &&
      follows(control) &&
      staysHere(control) &&
      !sendsFields(control) &&
      !control.matches(`${DISABLED},footer *,[download]`) &&
      !progress.known.includes(name),
  );
  return only && !another ? { ...only, isGuess: true } : undefined;
}

import { CONTROLS } from "../dom/roles.ts";
import { lineage } from "../dom/tree.ts";

const LONG_LIST = 10;
const MAX_CLIMB = 5;
const MAX_FOLLOWERS = 3;
/** A pager, a count of the rows or a button for more is no larger than this. */
const MOST = { text: 250, controls: 25 };

function isLongList(list: Element): boolean {
  const first = list.firstElementChild?.nextElementSibling;
  const [second, third] = [first?.nextElementSibling, first?.nextElementSibling?.nextElementSibling];
  const isEven = first && first.localName === second?.localName && first.localName === third?.localName;
  return Boolean(isEven) && first?.localName !== "p" && list.childElementCount >= LONG_LIST;
}

function isSmallBar(element: Element): boolean {
  const controls = element.querySelectorAll(CONTROLS).length + Number(element.matches(CONTROLS));
  return controls > 0 && controls <= MOST.controls && element.textContent.replace(/\s+/g, " ").length <= MOST.text;
}

function followersOf(list: Element): Element[] {
  const followers: Element[] = [];
  const last = list.lastElementChild;
  if (last && last.localName !== list.firstElementChild?.nextElementSibling?.localName) followers.push(last);
  else if (last && last.className !== last.previousElementSibling?.className && !last.matches("tr,li"))
    followers.push(last);
  for (const at of lineage(list).slice(0, MAX_CLIMB)) {
    if (at === document.body) break;
    for (let next = at.nextElementSibling; next && followers.length < MAX_FOLLOWERS; next = next.nextElementSibling)
      if (next.checkVisibility() && !next.matches("footer")) followers.push(next);
  }
  return followers.filter(isSmallBar);
}

/** What follows the long list that is on the screen. It leads to the rest of that list, so a budget must not cut it. */
export function pagersAfter(onScreen: Element[]): Element[] {
  const lists = onScreen.flatMap((element) =>
    lineage(element).filter((at) => isLongList(at) && !at.closest("nav,aside")),
  );
  return [...new Set(lists)]
    .filter((list) => list.clientHeight > innerHeight / 2)
    .slice(0, 2)
    .flatMap(followersOf);
}

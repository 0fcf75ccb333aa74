import { areaOf, boxOf, isOnScreen } from "../dom/boxes.ts";
import { roleOf } from "../dom/roles.ts";
import { descendantsOf, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const MIN_SURFACE_AREA = 15_000;
const MIN_PICTURE_PX = 40;
/** About what a character covers. */
const CHARACTER_AREA = 90;
/** A page of no more elements than this is searched for boxes that only their colour tells apart. */
const SMALL_PAGE = 300;

const isShown = (element: Element): boolean => isOnScreen(boxOf(element)) && isVisible(element);

function isColouredBox(element: Element): boolean {
  if (element.firstChild || element.matches("input,textarea,select,hr")) return false;
  return getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)" && roleOf(element) !== undefined;
}

/** Whether the screen holds what text cannot tell: a canvas, or more drawing than writing. */
export function isMostlyDrawn(): boolean {
  const isLarge = (surface: Element): boolean => areaOf(boxOf(surface)) > MIN_SURFACE_AREA && isShown(surface);
  if (queryAll("canvas,embed,video").some(isLarge)) return true;
  const { body } = document;
  if (!body) return false;
  const isSmallPage = !body.getElementsByTagName("*")[SMALL_PAGE];
  const pictures = queryAll(
    `svg:not([aria-hidden=true],a *,button *)${isSmallPage ? ",img:not([alt],a *,button *)" : ""}`,
  );
  const drawings = pictures.filter(
    (one) => Math.min(one.clientWidth, one.clientHeight) >= MIN_PICTURE_PX && isShown(one),
  );
  const boxes = isSmallPage ? descendantsOf(body, SMALL_PAGE).filter((one) => isColouredBox(one) && isShown(one)) : [];
  if (boxes.length > 2) return true;
  const drawn = drawings.reduce((sum, one) => sum + areaOf(boxOf(one)), 0);
  if (drawn > (innerWidth * innerHeight) / 4) return true;
  return isSmallPage && drawn > 0 && drawn > CHARACTER_AREA * body.innerText.length;
}

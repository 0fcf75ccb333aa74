import { areaOf, boxOf, isOnScreen } from "../dom/boxes.ts";
import { descendantsOf, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const MIN_SURFACE_AREA = 15_000;
const MIN_PICTURE_PX = 40;
const MIN_BOX_PX = 6;
const DRAWINGS = "canvas,svg:not([aria-hidden=true],a *,button *)";
const FEW_CHARACTERS = 300;
/** About what a character covers. */
const CHARACTER_AREA = 90;
/** A page of no more elements than this is searched for boxes that only their colour tells apart. */
const SMALL_PAGE = 300;

const isShown = (element: Element): boolean => isOnScreen(boxOf(element)) && isVisible(element);

function isPaintedBox(element: Element): boolean {
  if (element.firstChild || element.matches("input,textarea,select,hr,svg *") || element.shadowRoot) return false;
  const { backgroundColor, borderTopWidth, borderRightWidth } = getComputedStyle(element);
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px" || borderRightWidth !== "0px";
  const { width, height } = boxOf(element);
  return isPainted && Math.min(width, height) >= MIN_BOX_PX && width < 3 * height && isShown(element);
}

function drawnArea(selector: string): number {
  const isPicture = (one: Element): boolean => Math.min(one.clientWidth, one.clientHeight) >= MIN_PICTURE_PX;
  const pictures = queryAll(selector).filter((one) => isPicture(one) && isShown(one));
  return pictures.reduce((sum, one) => sum + areaOf(boxOf(one)), 0);
}

/** Whether the screen holds what text cannot tell: a canvas, or more drawing than writing. */
export function isMostlyDrawn(): boolean {
  const isLarge = (surface: Element): boolean => areaOf(boxOf(surface)) > MIN_SURFACE_AREA && isShown(surface);
  if (queryAll("canvas,embed,video").some(isLarge) || drawnArea(DRAWINGS) > (innerWidth * innerHeight) / 4) return true;
  const { body } = document;
  // A sign-in page has few words and a logo.
  if (!body || body.getElementsByTagName("*")[SMALL_PAGE] || body.querySelector("[type=password]")) return false;
  const { length } = body.innerText;
  const drawn = drawnArea(`${DRAWINGS},img:not([alt],a *,button *)`);
  if (length > FEW_CHARACTERS) return drawn > CHARACTER_AREA * length;
  return drawn > 0 || descendantsOf(body, SMALL_PAGE).filter(isPaintedBox).length > 2;
}

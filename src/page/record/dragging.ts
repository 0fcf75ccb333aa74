// A press that is let go elsewhere: a drag of one thing onto another, a slider's new value, or only a selection of text.
import type { Target } from "../../contract/actions.ts";
import { kindOf } from "../act/fields.ts";
import { ariaOf } from "../dom/aria.ts";
import { boxOf } from "../dom/boxes.ts";
import { handles } from "../dom/handles.ts";
import { isAlike } from "../dom/roles.ts";
import { descendantsOf, elementsIn, holds, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { describe } from "../find/describe.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf } from "../names/text.ts";
import type { Point } from "../protocol.ts";
import { aimAt } from "./aiming.ts";
import { type Meaning, NOTHING, type Reader } from "./gestures.ts";
import { beside, controlFor } from "./targets.ts";
import type { Deed } from "./types.ts";

const MAX_CLIMB = 6;
const MAX_NAME = 150;
const UNNAMED = "It was dropped on a place that has no name.";

const isSlider = (one: Element): boolean => one.matches("input[type=range]") || ariaOf(one, "role") === "slider";
const levelOf = (slider: Element): string =>
  slider instanceof HTMLInputElement ? slider.value : String(Number(ariaOf(slider, "aria-valuenow")));

/** For a press on a slider or its track, or a key on one. Undefined if there is none. */
export function slideReader(hit: Element, control: Element | undefined): Reader | undefined {
  const isOther = control && !isSlider(control) && (kindOf(control) !== "other" || control.matches("a,button"));
  const sliders = isOther ? [] : beside(hit, isSlider, 3);
  const before = sliders.map((slider) => ({ slider, level: levelOf(slider), aim: aimAt(slider, "fill") }));
  if (before.length === 0 || hasWords(hit.textContent.replace(/[\d\s.,%]/g, ""))) return undefined;
  return () => ({
    deeds: before
      .filter(({ slider, level }) => levelOf(slider) !== level)
      .map(({ slider, aim }) => ({ ...aim, action: { type: "fill", value: levelOf(slider) } })),
  });
}

/** The part of a card or a row by which it can be found: itself, or its first words. */
function namedPartOf(thing: Element): Element | undefined {
  const hasOwnWords = (one: Element): boolean =>
    [...one.childNodes].some((node) => node instanceof Text && /\p{L}/u.test(node.data));
  const parts = [thing, ...descendantsOf(thing, 30)].filter(isVisible);
  const part = parts.find(hasOwnWords) ?? parts.find((one) => one.ariaLabel || hasWords(textOf(one)));
  return part && (controlFor(part) ?? part);
}

function targetOf(element: Element | undefined): Target | undefined {
  const { locators = [], name = "" } = element ? describe(handles.numberOf(element), "drop") : {};
  return name.length <= MAX_NAME ? locators.find((locator) => locator.name) : undefined;
}

/** A zone is called what its label or its heading says, and else what it shows. */
function targetOfZone(hit: Element, source: Element): Target | undefined {
  const around = lineage(hit)
    .slice(0, MAX_CLIMB)
    .filter((at) => !at.matches("body,html") && !holds(at, source));
  for (const at of around) {
    const parts = descendantsOf(at, 60);
    const [heading, another] = parts.filter((one) => one.matches(`${HEADINGS},legend`));
    const labelled = [at, ...parts].filter((one) => one.ariaLabel && isVisible(one));
    const byLabel = at.ariaLabel || (labelled.length === 1 && !heading) ? targetOf(labelled[0]) : undefined;
    const found = byLabel ?? (heading && !another ? targetOf(heading) : undefined);
    if (found) return found;
  }
  const worded = around.find((at) => hasWords(textOf(at)));
  return targetOf(worded && namedPartOf(worded));
}

export class Drag {
  readonly #thing: Element;
  /** Where the others of its list stood. A list makes room, so what lies under the pointer at the drop tells nothing. */
  readonly #others: { element: Element; box: DOMRect }[];
  readonly #home: Element;
  #aim: Pick<Deed, "target" | "control"> | undefined;
  #meaning: Meaning | undefined;
  #isNative = false;

  constructor(
    private readonly hit: Element,
    private readonly start: Point,
  ) {
    const chain = lineage(hit).slice(0, MAX_CLIMB);
    const hasTwin = (at: Element): boolean =>
      hasWords(at.textContent) && elementsIn(at.parentElement).some((other) => other !== at && isAlike(at, other));
    const worded = chain.find((at) => hasWords(at.textContent)) ?? hit;
    this.#thing = chain.find((at) => at.matches("[draggable=true],li,tr")) ?? worded;
    const item = this.#thing === worded && !hasTwin(worded) ? (chain.slice(0, 3).find(hasTwin) ?? worded) : this.#thing;
    this.#home = item.parentElement ?? item;
    const others = elementsIn(this.#home).filter((other) => other !== item);
    this.#others = others.slice(0, 500).map((element) => ({ element, box: boxOf(element) }));
  }

  /** Undefined until it has been dropped. */
  get meaning(): Meaning | undefined {
    return this.#meaning;
  }

  /** The pointer has moved with its button held. The page may copy or hide the thing, so it is described at once. */
  move(isNative = false): void {
    this.#isNative ||= isNative;
    if (this.#aim || !this.hit.isConnected) return;
    const named = namedPartOf(this.#thing) ?? this.hit;
    const { target, control } = aimAt(named, "hover");
    this.#aim = { control, target: target && { ...target, maySubmit: true } };
  }

  /** False if it was let go where it was pressed, which is a click. */
  drop(end: Point): boolean {
    if (Math.hypot(end.x - this.start.x, end.y - this.start.y) < 10) return false;
    const selectsText = !this.#isNative && getSelection()?.type === "Range";
    const to = this.#destinationAt(end);
    const action = { type: "drag", to: to ?? { name: "?" } } as const;
    const deed: Deed = { ...this.#aim, action, needs: "effect", problem: to ? undefined : UNNAMED };
    const isDrawing = this.hit.matches("canvas");
    this.#meaning = selectsText
      ? NOTHING
      : { deeds: [isDrawing ? { ...deed, needs: undefined, problem: UNNAMED } : deed] };
    return true;
  }

  /** A drag that the browser carried was given up. */
  cancel(): void {
    this.#meaning ??= NOTHING;
  }

  #destinationAt({ x, y }: Point): Target | undefined {
    const isAtPoint = ({ left, right, top, bottom }: DOMRect): boolean =>
      x >= left && x <= right && y >= top && y <= bottom;
    const neighbour = this.#others.find(({ box }) => isAtPoint(box))?.element;
    const isListed = neighbour !== undefined && isAlike(neighbour, this.#thing);
    if (isListed) return targetOf(namedPartOf(neighbour));
    // What follows the pointer is the thing itself, or a copy of it.
    const isCarried = (one: Element): boolean =>
      lineage(one)
        .slice(0, 4)
        .some((at) => at === this.#thing || (hasWords(at.textContent) && isCopy(at, this.#thing)));
    const hit = document.elementsFromPoint(x, y).find((one) => !isCarried(one));
    return hit && targetOfZone(hit, this.#home);
  }
}

const isCopy = (one: Element, thing: Element): boolean =>
  one.textContent === thing.textContent && boxOf(one).height < 1.5 * Math.max(20, boxOf(thing).height);

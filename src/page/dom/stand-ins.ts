// Pages hide the real input in order to draw it themselves.
import { ariaOf } from "./aria.ts";
import { gapBetween } from "./boxes.ts";
import { hears } from "./hook-link.ts";
import { declaredRole, hasEditContext, isChoice, isNativeChoice, labelsOf } from "./roles.ts";
import { lineage } from "./tree.ts";
import { isVisible } from "./visibility.ts";

const MAX_CLIMB = 5;
const OPENS_A_LIST = ":is(input,button):is([role=combobox],[aria-haspopup]:not([aria-haspopup=false]))";

/** It could have the focus: it is unseen, but not switched off. */
const takesFocus = (input: Element): boolean =>
  input.checkVisibility({ visibilityProperty: true }) && input.getAttribute("tabindex") !== "-1";

/** The drawn box that an unseen input lies in. A honeypot field lies far from any such box. */
function holderOf(input: Element): Element | undefined {
  const holder = lineage(input)
    .slice(1, 1 + MAX_CLIMB)
    .find((at) => at.clientWidth > 20 && at.clientHeight > 10 && isVisible(at));
  return holder && !holder.matches("body,form") ? holder : undefined;
}

/** For the unseen field that a code editor or a row of drawn boxes takes its keys through: where the text is drawn. */
export function surfaceOf(field: Element): Element | undefined {
  const mayFeedOne = field.matches("textarea,input[autocomplete=one-time-code]") || hasEditContext(field);
  if (!mayFeedOne || !takesFocus(field) || field.ariaHidden === "true") return undefined;
  const box = field.getBoundingClientRect();
  const isUnseen = box.width < 12 || box.height < 4 || !isVisible(field);
  const isBehind = hasEditContext(field) && !field.firstChild && getComputedStyle(field).position === "absolute";
  const listens = hears(field, "keys") || !field.matches("textarea");
  return (isUnseen || isBehind) && listens ? holderOf(field) : undefined;
}

/** What a person sees and clicks in place of an input that the page has hidden. */
export function standInFor(input: Element): Element | undefined {
  if (input.matches("[aria-hidden=true][tabindex='-1']")) return undefined;
  // It only keeps the value of a widget that stands beside it.
  if (input.matches("select[tabindex='-1']")) return undefined;
  // The parts of an empty date may show only once it has the focus.
  if (input.matches("[role=spinbutton][tabindex]") && input.checkVisibility({ visibilityProperty: true }))
    return holderOf(input);
  if (input.matches(OPENS_A_LIST)) {
    const holder = input.checkVisibility({ visibilityProperty: true }) ? holderOf(input) : undefined;
    const isTrigger = input.localName === "input" || input.clientWidth >= (holder?.clientWidth ?? 0) / 2;
    return isTrigger ? holder : undefined;
  }
  if (!isNativeChoice(input) && !input.matches("input[type=file],input[type=range],select")) return surfaceOf(input);
  const [parent, ...above] = lineage(input).slice(1, 4);
  // What holds it may be the checkbox already.
  if ([parent, ...above].some((at) => at && ariaOf(at, "aria-checked") && isChoice(declaredRole(at) ?? "")))
    return undefined;
  const box = input.getBoundingClientRect();
  const isTransparentCover =
    box.width > 3 && box.height > 3 && box.right > 0 && input.checkVisibility({ visibilityProperty: true });
  if (isTransparentCover && parent && isVisible(parent)) return input;
  if (input instanceof HTMLSelectElement) return undefined;
  const label = labelsOf(input).find(isVisible);
  const drawn = isNativeChoice(input) && takesFocus(input) && parent && hears(parent, "click") ? parent : undefined;
  const isBeside = drawn && isVisible(drawn) && gapBetween(box, drawn.getBoundingClientRect()) <= 1;
  return label ?? (isBeside && drawn.clientHeight < 60 ? drawn : undefined);
}

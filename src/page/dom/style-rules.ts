// What the page's style sheets would do, as selectors. Matching one costs far less than asking each element's style.

interface Effects {
  /** Elements that a hover may bring into sight. */
  revealed: string;
  /** Elements that a hover may bring back from `display: none`. */
  displayed: string;
  /** Elements that a hover may draw anew, in another size or place. */
  reshaped: string;
  /** Elements with text in `::before` or `::after`. */
  written: string;
}

const REVEALS =
  /display: (?!none)|visibility: visible|opacity: (?!0;)|[ ;](position|left|right|top|bottom|inset|transform|translate|clip|clip-path|(max-)?(width|height)): /;
const DISPLAYS = /display: (?!none)/;
const RESHAPES = /[ ;](content|display|visibility|position|width|height): /;
const PSEUDO_ELEMENT = /::(before|after)$/;
const MAY_BE_TEXT = /attr\(|var\(|"[^"]*[\p{L}\p{N}\p{Sc}%+−–(✓✔✗✘-]/u;

const known = new WeakMap<CSSStyleSheet, { rules: number; effects: Effects }>();

function* styleRules(rules: CSSRuleList, outer = ""): Generator<[selector: string, style: CSSStyleDeclaration]> {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      yield [selector, rule.style];
      if (rule.cssRules.length > 0) yield* styleRules(rule.cssRules, selector);
    } else if (rule instanceof CSSNestedDeclarations) yield [outer, rule.style];
    else if (rule instanceof CSSImportRule) yield* styleRules(rulesOf(rule.styleSheet) ?? new CSSStyleSheet().cssRules);
    else if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    else if (rule instanceof CSSGroupingRule) yield* styleRules(rule.cssRules, outer);
  }
}

function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | undefined {
  try {
    return sheet?.cssRules;
  } catch {
    // Another site's style sheet cannot be read.
    return undefined;
  }
}

function effectsIn(rules: CSSRuleList): Effects {
  const found: Record<keyof Effects, string[]> = { revealed: [], displayed: [], reshaped: [], written: [] };
  for (const [selector, style] of styleRules(rules)) {
    if (!/:hover|::before|::after/.test(selector)) continue;
    for (const part of selector.split(/,(?![^(]*\))/)) {
      if (PSEUDO_ELEMENT.test(part)) {
        if (MAY_BE_TEXT.test(style.content)) found.written.push(part.replace(PSEUDO_ELEMENT, ":is(*)"));
      } else if (part.includes(":hover")) {
        const [unhovered, declarations] = [part.replaceAll(":hover", ":is(*)"), ` ${style.cssText}`];
        if (REVEALS.test(declarations)) found.revealed.push(unhovered);
        if (DISPLAYS.test(declarations)) found.displayed.push(unhovered);
        if (RESHAPES.test(declarations)) found.reshaped.push(unhovered);
      }
    }
  }
  const { revealed, displayed, reshaped, written } = found;
  return { revealed: revealed.join(), displayed: displayed.join(), reshaped: reshaped.join(), written: written.join() };
}

function effectsOf(sheet: CSSStyleSheet): Effects | undefined {
  const rules = rulesOf(sheet);
  if (!rules) return undefined;
  if (known.get(sheet)?.rules !== rules.length) known.set(sheet, { rules: rules.length, effects: effectsIn(rules) });
  return known.get(sheet)?.effects;
}

/** One selector for each sheet of a tree that has the effect, and null for each sheet that cannot be read. */
export function selectorsFor(root: Node, effect: keyof Effects): (string | null)[] {
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].map(
    (sheet) => effectsOf(sheet)?.[effect] ?? null,
  );
  return selectors.filter((selector) => selector !== "").map((selector) => selector && `:is(${selector})`);
}

export function hasEffect(element: Element, effect: keyof Effects): boolean {
  return selectorsFor(element.getRootNode(), effect).some((selector) => selector && element.matches(selector));
}

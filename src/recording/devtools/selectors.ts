// The Recorder gives each element several selectors. Those that say what it is called are kept, and none by position.
import type { Target } from "../../contract/actions.ts";
import { isStable } from "../../recipes/target-checks.ts";

const ARIA = /^aria\/(.*?)(?:\[role="([\w-]+)"\])?$/s;
const ID = /^(?:pierce\/)?[a-z]*#((?:[\w-]|\\.)+)$/i;
const NAME = /^(?:pierce\/)?[a-z]*\[name=(?:'([^']+)'|"([^"]+)")\]$/i;
/** Chrome's roles that the snapshot has too. It may call any other control something else. */
const ROLES = /^(?:button|link|checkbox|radio|switch|tab|menuitem|option|textbox)$/;

/** A selector is a chain, through shadow roots or from an ancestor to the element. */
function byAria(chain: string[]): Target | undefined {
  const parts = chain.map((part) => ARIA.exec(part));
  const names = parts.map((part) => part?.[1]?.replace(/\\(.)/g, "$1").trim() ?? "");
  // An icon in a button is found by its role alone, and is as good as the button.
  const at = names.findLastIndex(Boolean);
  const [name, role = ""] = [names[at], parts[at]?.[2]];
  const isInside = parts.slice(at + 1).every((part) => /^(?:image|img|generic|none|)$/.test(part?.[2] ?? ""));
  if (!name || !isInside) return undefined;
  const near = names.slice(0, at).findLast(Boolean);
  return { name, exact: true, ...(ROLES.test(role) && { role }), ...(near && { near }) };
}

function byMarkup(chain: string[]): Target | undefined {
  const last = chain.at(-1) ?? "";
  const [, single, double] = NAME.exec(last) ?? [];
  const field = ID.exec(last)?.[1]?.replace(/\\(.)/g, "$1") ?? single ?? double;
  return field ? { field } : undefined;
}

/** The ways to find an element, best first. The text of a field is its value, so it names only what is pressed. */
export function targetsOf(selectors: (string | string[])[], isPressed: boolean): Target[] {
  const chains = selectors.map((selector) => [selector].flat());
  const [aria] = chains.flatMap((chain) => byAria(chain) ?? []);
  const [markup] = chains.flatMap((chain) => byMarkup(chain) ?? []);
  const text = isPressed
    ? chains
        .flat()
        .find((part) => part.startsWith("text/"))
        ?.slice(5)
        .trim()
    : undefined;
  // The Recorder cuts a text to the shortest start that is unique.
  const named = aria ?? (text ? { name: text } : undefined);
  const isUsable = markup?.field !== undefined && (isStable(markup.field) || !named);
  return [...(named ? [named] : []), ...(isUsable ? [markup] : [])];
}

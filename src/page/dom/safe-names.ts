// A form's fields hide its own members: with <input name="matches"> in it, `form.matches` is that input. No script can
// undo that. So the bundle is rewritten to reach each member under a second name, which no field has.
// This means that the page script must not destructure these members from an element that may be a form.

const MEMBERS = `
  animate ariaChecked ariaExpanded ariaHasPopup ariaHidden ariaLabel ariaLevel ariaValueMax ariaValueNow assignedSlot
  attributes blur checkVisibility childElementCount childNodes children classList className clientHeight clientLeft
  clientTop clientWidth closest compareDocumentPosition contains firstChild firstElementChild focus
  getAttribute getBoundingClientRect getClientRects getElementsByTagName getRootNode hasAttribute hasAttributes id
  innerText isConnected isContentEditable lastChild lastElementChild localName matches nextElementSibling nextSibling
  nodeName offsetHeight offsetWidth outerHTML parentElement parentNode previousElementSibling previousSibling
  querySelector querySelectorAll role scrollBy scrollHeight scrollIntoView scrollLeft scrollTop scrollWidth shadowRoot
  tagName textContent`
  .trim()
  .split(/\s+/);

const SUFFIX = "$own";

/** On the server: rewrites `x.matches` as `x.matches$own` throughout a minified script. */
export function withSafeNames(script: string): string {
  return script.replace(
    new RegExp(`(?<=[\\w$)\\]?]\\.)(${MEMBERS.join("|")})(?![\\w$-])`, "g"),
    (name) => name + SUFFIX,
  );
}

/** In the page: gives each member its second name. On anything but a node that is just the first. */
export function defineSafeNames(): void {
  for (const name of MEMBERS) {
    Object.defineProperty(Object.prototype, name + SUFFIX, {
      get() {
        return this[name];
      },
      set(value) {
        this[name] = value;
      },
      configurable: true,
    });
    for (const { prototype } of [EventTarget, Node, Element, HTMLElement]) {
      const own = Object.getOwnPropertyDescriptor(prototype, name);
      if (own) Object.defineProperty(prototype, name + SUFFIX, own);
    }
  }
}

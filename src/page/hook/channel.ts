/**
 * The hook (in the page's world) and the page script (in an isolated one) share no objects, only DOM nodes. They talk
 * through events on one detached node, which the hook hands over before the page's own scripts run.
 */
export const CHANNEL = {
  hello: "legwork:hello",
  again: "legwork:again",
  root: "legwork:root",
  listener: "legwork:listener",
  begin: "legwork:begin",
  ask: "legwork:ask",
  state: "legwork:state",
  background: "legwork:background",
  idle: "legwork:idle",
  aria: "legwork:aria",
} as const;

/** The name of the symbol under which a relayed page keeps the files that it has made. */
export const KEPT_FILES = "legwork.files";

export const WIDGET_ROLES = [
  ...["button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem", "slider", "spinbutton"],
  ...["menuitem", "menuitemcheckbox", "menuitemradio", "textbox", "searchbox", "combobox"],
];

/** The custom states by which the hook marks an element that has a role in its ElementInternals. */
export const STATES = { internals: "legwork-internals", control: "legwork-control" };
export const roleState = (role: string): string => `legwork-role-${role}`;

/** What the page script may ask of ElementInternals, by the name of the attribute. */
export const ARIA_PROPERTIES: Record<string, keyof ARIAMixin | undefined> = {
  role: "role",
  "aria-label": "ariaLabel",
  "aria-checked": "ariaChecked",
  "aria-pressed": "ariaPressed",
  "aria-selected": "ariaSelected",
  "aria-expanded": "ariaExpanded",
  "aria-disabled": "ariaDisabled",
  "aria-multiselectable": "ariaMultiSelectable",
  "aria-valuenow": "ariaValueNow",
  "aria-valuetext": "ariaValueText",
};

/** Kinds of listener, as bits. */
export const HEARS = {
  click: 1,
  hover: 2,
  keys: 4,
  leaving: 8,
  wheel: 16,
  drop: 32,
  ending: 64,
  characters: 128,
  doubleClick: 256,
} as const;

export const EVENTS: Record<keyof typeof HEARS, string[]> = {
  click: ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"],
  doubleClick: ["dblclick"],
  hover: ["mouseenter", "mouseover", "pointerenter", "pointerover"],
  keys: ["keydown", "keypress", "keyup", "beforeinput", "textInput"],
  characters: ["keypress"],
  leaving: ["change", "blur", "focusout"],
  wheel: ["wheel"],
  drop: ["drop"],
  ending: ["transitionend", "animationend"],
};

// Taken before the page can replace them.
const { apply } = Reflect;
const dispatch = EventTarget.prototype.dispatchEvent;
const Signal = CustomEvent;

export function send(target: EventTarget, event: Event): void {
  apply(dispatch, target, [event]);
}

export function signal(target: EventTarget, type: string, detail = ""): void {
  send(target, new Signal(type, { detail }));
}

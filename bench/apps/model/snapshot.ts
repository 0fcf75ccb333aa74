/** A control as a snapshot shows it: `[e3 textbox "Phone" ="12" required]`. */
export interface Control {
  ref: string;
  role: string;
  name: string;
  value?: string;
  /** The words outside quotes, such as `checked` or `expanded`. */
  states: string[];
  /** All of it, as it stands in the snapshot. */
  source: string;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTROL = new RegExp(String.raw`\[(e\d+) (\w+)(?: (${QUOTED}))?((?:${QUOTED}|[^\]"])*)\]`, "g");
const VALUE = new RegExp(` =(${QUOTED})`);

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    return quoted.slice(1, -1);
  }
}

/** The text as a person reads it, with each control as its name. */
export function wordsOf(text: string): string {
  return oneLine(text.replace(CONTROL, (_all, _ref, _role, name = '""') => unquote(name)));
}

function controlOf([source, ref = "", role = "", name = '""', rest = ""]: RegExpExecArray): Control {
  const value = rest.match(VALUE)?.[1];
  const states = rest.replace(new RegExp(QUOTED, "g"), "").split(" ");
  return { ref, role, name: unquote(name), value: value && unquote(value), states, source };
}

/** A page's snapshot, or a part of it. */
export class Snapshot {
  readonly controls: Control[];
  readonly words: string;

  constructor(readonly text: string) {
    this.controls = [...text.matchAll(CONTROL)].map(controlOf);
    this.words = wordsOf(text);
  }

  shows(words: string): boolean {
    return this.words.includes(oneLine(words));
  }

  /** The page's own words that match. */
  quote(pattern: RegExp): string | undefined {
    return this.words.match(pattern)?.[0];
  }

  /** The first such control that shows without hovering, or else the first that shows on hover. */
  find(role: string, name: string | RegExp = /^/): Control | undefined {
    const isNamed = (control: Control): boolean =>
      typeof name === "string" ? control.name === name : name.test(control.name);
    const matches = this.controls.filter((control) => control.role === role && isNamed(control));
    return matches.find(({ states }) => !states.includes("hover")) ?? matches[0];
  }

  /** As `find`, for a control without which the planner cannot go on. */
  get(role: string, name?: string | RegExp): Control {
    const control = this.find(role, name);
    if (!control) throw new Error(`The page shows no ${role} ${name ?? "here"}`);
    return control;
  }

  /** What follows `start`, up to `end` if that is there. Empty without `start`. */
  between(start: string, end?: string): Snapshot {
    const at = this.text.indexOf(start);
    const rest = at < 0 ? "" : this.text.slice(at + start.length);
    return new Snapshot(end ? (rest.split(end)[0] ?? "") : rest);
  }
}

// The steps as actions with vars in them, and what the learner must be told beside those.
import { namesIn, substituteInUrl } from "../base/templates.ts";
import type { Deed } from "../browser/record/gesture.ts";
import { formatOf } from "../recipes/formats.ts";
import { slotsOf, withSlots } from "../recipes/learn/generalize.ts";
import { literalOf } from "../recipes/patterns.ts";
import { same } from "../text/normalize.ts";
import { holdsName } from "../text/phrases.ts";
import type { Written, WrittenAction } from "./as-run.ts";
import { dialogOf } from "./entries.ts";
import type { Review } from "./review.ts";
import type { Shown } from "./shown.ts";
import { type Bound, SHORT_VALUE } from "./vars.ts";

/** The vars that may be what a text or an address holds. A short value that some field took stands there by chance. */
function tellingVars({ vars, entries }: Review): Map<string, string> {
  const isEntered = (name: string): boolean => entries.some((entry) => entry.name === name);
  return new Map([...vars].filter(([name, value]) => value.trim() && (value.length > SHORT_VALUE || !isEntered(name))));
}

/** An address with vars in place of its whole segments and query values. */
export function addressWithVars(review: Review, url: string): string {
  const vars = [...tellingVars(review)];
  const [whole] = vars.find(([, value]) => value === url) ?? [];
  if (whole) return `{{${whole}}}`;
  const [, site = "", rest = ""] = /^((?:\w+:\/\/[^/?#]*)?)(.*)$/s.exec(url) ?? [];
  const named = rest.replace(/(?<=[/=#])[^/?&=#]+(?=$|[/?&#])/g, (part) => {
    const encoded = (value: string): string => substituteInUrl("//?{{value}}", () => value).slice(3);
    const [name] = vars.find(([, value]) => encoded(value) === part.replaceAll("+", "%20") || value === part) ?? [];
    return name ? `{{${name}}}` : part;
  });
  return site + named;
}

/** The text of a step's row by which it is found: one that a var explains, or that the person chose. */
export function rowKeyOf(review: Review, step: Shown): { text: string; named: string } | undefined {
  const texts = step.deed?.target?.row?.texts ?? step.mark?.row ?? [];
  const chosen = review.edits.get(step.id)?.row;
  const own = review.entries.filter((entry) => entry.step === step).map(({ name }) => name);
  const vars = new Map([...tellingVars(review)].filter(([name]) => !own.includes(name)));
  const keys = (chosen === undefined ? texts : [chosen]).map((text) => ({
    text,
    named: withSlots(text, slotsOf(vars)),
  }));
  return keys.find(({ text, named }) => named !== text) ?? (chosen === undefined ? undefined : keys[0]);
}

/** Where any part of a row will do, its key is pressed, since the rest differs from record to record. */
function aimed(review: Review, step: Shown, deed: Deed): Deed {
  const key = rowKeyOf(review, step);
  const { target, isWholeRow, needs } = deed;
  const opensRow = isWholeRow && (!needs || step.navigated || step.url !== step.from);
  if (!key || !target || !opensRow || deed.action.type !== "click") return deed;
  const locators = [{ name: key.text, exact: true }];
  return { ...deed, target: { ...target, role: "text", name: key.text, field: undefined, locators } };
}

export class Writer {
  /** What is meant as it stands. */
  readonly fixed: string[] = [];

  /** `taken` are values that come from a page. */
  constructor(
    private readonly review: Review,
    private readonly taken: string[] = [],
  ) {}

  write(given: Shown): Written[] {
    const { review } = this;
    const key = rowKeyOf(review, given);
    if (key && key.named === key.text) this.fixed.push(key.text);
    const step = given.deed ? { ...given, deed: aimed(review, given, given.deed) } : given;
    const until = key?.named ?? step.deed?.target?.name ?? step.mark?.label;
    const nothing = { exchanges: [], dialogs: [], glimpses: [], files: [] };
    const scrolling = { id: step.id, from: step.from, url: step.from, navigated: false, journal: nothing };
    const way: Written[] = step.wasScrolledTo && until ? [{ step: scrolling, action: { type: "scroll", until } }] : [];
    return [...way, { step, action: step.deed && this.action(given, step.deed) }];
  }

  action(step: Shown, { action, target }: Deed): WrittenAction {
    const entries = this.review.entries.filter((entry) => entry.step === step);
    const texts = entries.filter(({ kind }) => kind !== "answer").map((entry) => this.#textOf(entry));
    const asked = dialogOf(step);
    const answer = entries.find(({ kind }) => kind === "answer");
    const dialog = asked && { accept: asked.accept, text: answer && this.#textOf(answer) };
    const [locator = { name: target?.name }] = target?.locators ?? [];
    const own = { ...action, dialog, target: target && action.type !== "press" ? locator : undefined };
    // A name with a number in it is no date or amount that was picked, if that is what the person pressed.
    if (target && !target.row && (/\d/.test(target.name) || /radio|option/.test(target.role)))
      this.#fixName(target.name);
    const secret = this.review.secrets.get(step);
    switch (action.type) {
      case "fill":
        return { ...own, value: secret ? `{{${secret}}}` : texts[0] };
      case "type":
        return { ...own, text: texts[0] };
      case "select":
        return { ...own, option: Array.isArray(action.option) ? texts : texts[0] };
      case "upload":
        return { ...own, files: texts };
      case "click":
        return step.journal.files.length > 0 && !step.navigated ? { type: "download", target: locator, dialog } : own;
      case "goto":
      case "tab":
        return action.url === undefined ? own : { ...own, url: this.#addressOf(action.url) };
      default:
        return own;
    }
  }

  #fixName(name: string): void {
    if (![...this.review.vars.values()].some((value) => value.trim() && holdsName(name, value))) this.fixed.push(name);
  }

  #addressOf(url: string): string {
    const named = addressWithVars(this.review, url);
    if (!this.taken.some((value) => named.includes(value))) this.fixed.push(named);
    return named;
  }

  #textOf({ name, text, kind }: Bound): string {
    const { vars } = this.review;
    if (kind === "tick" || kind === "radio") return text;
    // The learner finds the format in what was typed.
    const needsFormat = name !== undefined && kind === "text" && formatOf(vars.get(name) ?? "", text) !== undefined;
    if (name !== undefined) return needsFormat && text !== vars.get(name) ? text : `{{${name}}}`;
    const slots = kind === "text" || kind === "answer" ? slotsOf(tellingVars(this.review)) : [];
    const exact = slots.filter(([value]) => text.includes(value) && !same(value, text));
    const read = this.taken.filter((value) => text.includes(value));
    const named = withSlots(text, [...exact, ...read.map((value): [string, string] => [value, "{{read}}"])]);
    this.fixed.push(namesIn(named).length > 0 ? literalOf(named).trim() : text);
    return read.length > 0 ? text : named;
  }
}

import { mapStrings, namesIn, substitute, substituteInUrl } from "../../base/templates.ts";
import type { StepAction } from "../../contract/runs.ts";
import { fold } from "../../text/normalize.ts";
import { literalOf } from "../patterns.ts";
import { truthOf } from "../words.ts";
import { generalize, withSlots, withVarsNamed } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";

const TYPED_FIELDS = ["value", "text", "option", "files"];
const MOVING_KEY = /^(?:Arrow|Page|Home$|End$)/i;

/** Thrown to end the learning of one step: only a model can take it. */
export class Judged extends Error {}

/** Typed text as vars and the task's own words. */
function explained(study: Study, text: string): string {
  const { wording, vars } = study;
  if (wording.names(text) && namesIn(text).length === 0) return text;
  // A model that names one var would have named the others.
  const named = namesIn(text).length > 0 ? text : withVarsNamed(study, text, vars);
  const isExact = substitute(named, (name) => vars.get(name)) === substitute(text, (name) => vars.get(name));
  const rest = literalOf(named).trim();
  if (isExact && (!/[\p{L}\p{N}]/u.test(rest) || wording.names(rest) || study.task.includes(named))) return named;
  throw new Judged("Its value comes from neither the task nor a var.");
}

/** A code that stands for a choice, as F for Female, fixes the recipe to that code. */
export function assumesCode(study: Study, label: string): boolean {
  const codes = [...study.vars].filter(
    ([name, value]) => !study.claimed.has(name) && /^\p{L}{1,3}$/u.test(value) && fold(label).startsWith(fold(value)),
  );
  // A yes or no is assumed later, if no box turns out to be its own.
  for (const [name, value] of codes.filter(([, code]) => truthOf(code) === undefined)) study.assumes[name] = value;
  return codes.length > 0;
}

export function leadsToStart({ url: start, vars }: Study, url: string): boolean {
  const filled = (text: string): string | undefined => URL.parse(substituteInUrl(text, (name) => vars.get(name)))?.href;
  return start !== undefined && filled(start) === filled(url);
}

function addressOf(study: Study, url: string): string {
  const { vars, wording } = study;
  if (study.task.includes(url) || study.byHand?.fixed.includes(url)) return url;
  if (study.url && leadsToStart(study, url)) return study.url;
  const [, site = "", rest = ""] = /^((?:\w+:\/\/[^/?#]*)?)(.*)$/s.exec(url) ?? [];
  const whole = [...vars].find(([, value]) => value === url);
  const encoded = [...vars].flatMap(([name, value]) => {
    const forms = value ? [substituteInUrl("//?{{value}}", () => value).slice(3), value.replaceAll(" ", "+")] : [];
    return forms.map((form): [string, string] => [form, `{{${name}}}`]);
  });
  const named = whole ? `{{${whole[0]}}}` : site + withSlots(rest, encoded);
  const twins = namesIn(named).some(
    (name) => [...vars.values()].filter((value) => value === vars.get(name)).length > 1,
  );
  const isChoice = wording.selects || /\d/.test(literalOf(named.slice(whole ? 0 : site.length)));
  if ((twins && named !== url) || (isChoice && !whole))
    throw new Judged("Its address comes from neither the task nor a var.");
  return named;
}

/** What is waited for must be the site's fixed words, not this run's data. */
function waitOf(study: Study, action: StepAction): StepAction {
  return mapStrings(action, (text, key) => {
    if (key === "type") return text;
    const pattern = generalize(text, study.vars);
    const runs = pattern.split(/\{\{[^{}]+\}\}/).map((run) => run.trim());
    return (
      runs.filter((run) => /\p{L}{2}/u.test(run)).sort((a, b) => b.length - a.length)[0] ??
      withVarsNamed(study, text, study.vars)
    );
  });
}

/** An action without its target, and with vars in place of values. `typedVar` is the one that it types whole. */
export function valuesOf(study: Study, seen: SeenStep, typedVar: string | undefined): StepAction {
  const { target: _, ...action } = seen.action;
  if (action.type === "wait" || action.type === "scroll") return study.byHand ? action : waitOf(study, action);
  if (action.type === "press" && MOVING_KEY.test(String(action.key))) throw new Judged("It picks by position.");
  if (action.type === "extract") return action;
  return mapStrings(action, (text, key) => {
    if (key === "url") return addressOf(study, text);
    if (action.type === "drag" && key !== "type") return withVarsNamed(study, text, study.vars);
    if (!TYPED_FIELDS.includes(key)) return text;
    if (typedVar !== undefined && !action.dialog) return `{{${typedVar}}}`;
    if (key === "option" && study.wording.compares && namesIn(text).length === 0 && !study.wording.names(text))
      throw new Judged("The task asks for a comparison.");
    const isNamedInPart =
      key === "option" &&
      text.split(/ [-–—|/] |[(),:]/).some((part) => part.trim() && study.wording.names(part.trim()));
    if (isNamedInPart) return text;
    return key === "option" && assumesCode(study, text) ? text : explained(study, text);
  });
}

import { mapStrings, namesIn, substitute, substituteInUrl } from "../../base/templates.ts";
import type { StepAction } from "../../contract/runs.ts";
import { fold } from "../../text/normalize.ts";
import { literalOf } from "../patterns.ts";
import { truthOf } from "../words.ts";
import { generalize, withSlots, withVarsNamed } from "./generalize.ts";
import type { Analysis, SeenStep } from "./lesson.ts";

const TYPED_FIELDS = ["value", "text", "option", "files"];
const MOVING_KEY = /^(?:Arrow|Page|Home$|End$)/i;

/** Thrown to end the learning of one step: only a model can take it. */
export class NeedsModel extends Error {}

/** Rewrites typed text as vars and the task's own words. Throws if it holds anything else. */
function typedWithVars(analysis: Analysis, text: string): string {
  const { wording, vars } = analysis;
  if (wording.names(text) && namesIn(text).length === 0) return text;
  // A model that names one var would have named the others.
  const named = namesIn(text).length > 0 ? text : withVarsNamed(analysis, text, vars);
  const isExact = substitute(named, (name) => vars.get(name)) === substitute(text, (name) => vars.get(name));
  const rest = literalOf(named).trim();
  if (isExact && (!/[\p{L}\p{N}]/u.test(rest) || wording.names(rest) || analysis.task.includes(named))) return named;
  throw new NeedsModel("Its value comes from neither the task nor a var.");
}

/**
 * Whether a var is a code for this label, as F is for Female. If so the recipe assumes that code.
 */
export function assumesCode(analysis: Analysis, label: string): boolean {
  const codes = [...analysis.vars].filter(
    ([name, value]) =>
      !analysis.claimed.has(name) && /^\p{L}{1,3}$/u.test(value) && fold(label).startsWith(fold(value)),
  );
  // A yes or no is assumed later, if no box turns out to be its own.
  for (const [name, value] of codes.filter(([, code]) => truthOf(code) === undefined)) analysis.assumes[name] = value;
  return codes.length > 0;
}

export function leadsToStart({ url: start, vars }: Analysis, url: string): boolean {
  const filled = (text: string): string | undefined => URL.parse(substituteInUrl(text, (name) => vars.get(name)))?.href;
  return start !== undefined && filled(start) === filled(url);
}

/** An address with vars in place of their values. Throws if the model made part of it up. */
function addressOf(analysis: Analysis, url: string): string {
  const { vars, wording } = analysis;
  if (analysis.task.includes(url) || analysis.byHand?.fixed.includes(url)) return url;
  if (analysis.url && leadsToStart(analysis, url)) return analysis.url;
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
    throw new NeedsModel("Its address comes from neither the task nor a var.");
  return named;
}

/** Cuts what is waited for down to its longest run of fixed words, without this run's data. */
function waitOf(analysis: Analysis, action: StepAction): StepAction {
  return mapStrings(action, (text, key) => {
    if (key === "type") return text;
    const pattern = generalize(text, analysis.vars);
    const runs = pattern.split(/\{\{[^{}]+\}\}/).map((run) => run.trim());
    return (
      runs.filter((run) => /\p{L}{2}/u.test(run)).sort((a, b) => b.length - a.length)[0] ??
      withVarsNamed(analysis, text, analysis.vars)
    );
  });
}

/** An action without its target, and with vars in place of values. `typedVar` is the one that it types whole. */
export function actionWithVars(analysis: Analysis, seen: SeenStep, typedVar: string | undefined): StepAction {
  const { target: _, ...action } = seen.action;
  if (action.type === "wait" || action.type === "scroll") return analysis.byHand ? action : waitOf(analysis, action);
  if (action.type === "press" && MOVING_KEY.test(String(action.key))) throw new NeedsModel("It picks by position.");
  if (action.type === "extract") return action;
  return mapStrings(action, (text, key) => {
    if (key === "url") return addressOf(analysis, text);
    if (action.type === "drag" && key !== "type") return withVarsNamed(analysis, text, analysis.vars);
    if (!TYPED_FIELDS.includes(key)) return text;
    if (typedVar !== undefined && !action.dialog) return `{{${typedVar}}}`;
    if (key === "option" && analysis.wording.compares && namesIn(text).length === 0 && !analysis.wording.names(text))
      throw new NeedsModel("The task asks for a comparison.");
    const isNamedInPart =
      key === "option" &&
      text.split(/ [-–—|/] |[(),:]/).some((part) => part.trim() && analysis.wording.names(part.trim()));
    if (isNamedInPart) return text;
    return key === "option" && assumesCode(analysis, text) ? text : typedWithVars(analysis, text);
  });
}

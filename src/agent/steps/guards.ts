import { matchesDomain } from "../../base/domains.ts";
import { missingNames, stringsIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import { targetSchema } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { normalize } from "../../text/normalize.ts";
import { holdsName } from "../../text/phrases.ts";
import { type RunContext, withVars } from "../context.ts";
import { StepFailure } from "../specialists/tool.ts";

export function guardVision(run: RunContext, action: StepAction): void {
  if (run.request.mode === "vision" && ["target", "to", "next", "links"].some((field) => action[field] !== undefined)) {
    throw new StepFailure("forbidden", "Vision mode takes no targets by name or ref. Use click_at, type and press.");
  }
}

/** A misspelt var must not be typed into a form. Braces that a page or a var holds are just text. */
export function guardNames(run: RunContext, action: StepAction): void {
  const isKnown = (name: string): boolean =>
    run.vars.has(name) ||
    run.secrets.has(name) ||
    [
      ...run.vars.values(),
      ...run.trace.pages.flatMap(({ text, fields }) => [text, ...fields.map(({ value }) => value)]),
    ].some((text) => text.includes(name) && missingNames(text, () => false).includes(name));
  const texts = stringsIn([action.value, action.text, action.option, action.url]);
  const [name] = texts.flatMap((text) => missingNames(text, isKnown));
  if (name) throw new StepFailure("invalid_request", `There is no var or secret named {{${name}}}.`);
}

/** When the task says to go through a portal, other sites are reached by its links, not by address or search. */
export function guardPortal(run: RunContext, action: StepAction): void {
  const portal = run.hints.entryUrl ?? run.request.url;
  const address = action.type === "goto" || action.type === "tab" ? action.url : undefined;
  if (!run.hints.throughPortal || !portal || (typeof address !== "string" && action.type !== "search")) return;
  const hostOf = (url: string): string => URL.parse(withVars(run, url), portal)?.hostname ?? "";
  const { pages, steps } = run.trace;
  const known = [
    portal,
    ...run.hints.urls,
    ...pages.map(({ url }) => url),
    ...steps.flatMap(({ outcome }) => outcome.target?.href ?? []),
  ];
  const host = typeof address === "string" ? hostOf(address) : "";
  const knownDomains = known.map((url) => `*.${hostOf(url)}`);
  if (host && matchesDomain(host, knownDomains)) return;
  throw new StepFailure(
    "blocked_url",
    `The task goes through ${portal}. Reach other sites by its links and its search.`,
  );
}

/** A name that comes from a var is data, so it must be found whole: "Dan Lee" is not "Dan Leeming". */
export function guardWholeNames(run: RunContext, action: StepAction, found: TargetFacts | undefined): void {
  const { name = "", near = "" } = targetSchema.safeParse(action.target).data ?? {};
  const isOnlyBegun = (written: string, texts: string[]): boolean => {
    const wanted = withVars(run, written);
    const holding = wanted === written ? [] : texts.filter((text) => normalize(text).includes(normalize(wanted)));
    return holding.length > 0 && !holding.some((text) => holdsName(normalize(text), normalize(wanted)));
  };
  if (!found) return;
  const isNameCut = isOnlyBegun(name, [found.name]);
  if (!isNameCut && !isOnlyBegun(near, found.row?.texts ?? [])) return;
  const asked = withVars(run, isNameCut ? name : near);
  throw new StepFailure("target_not_found", `Nothing is called "${asked}"; only a longer name begins so.`);
}

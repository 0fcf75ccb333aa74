import type { Brief } from "../contract/recipes.ts";
import { tidy } from "../text/normalize.ts";
import { amountsOf, numbersIn } from "../text/numbers.ts";
import { placesOf } from "../text/phrases.ts";
import { literalOf } from "./patterns.ts";
import { wordsOf } from "./words.ts";

const COMPARES =
  /\b(?:(?:cheap|low|high|new|old|lat|earli|soon|near|clos|larg|bigg|small|long|short|fast|slow|quick|heavi|light|young|great|few|prici|dear|busi)est|best|worst|most|least|m(?:ax|in)imum|top|(?:first|last|next)(?![ _-]?names?\b| and last\b|,| aid\b| of kin\b| line\b))\b|最|第一/i;
const BRANCHES = /\b(?:if|unless|otherwise|whether|whichever|depending|except|in case)\b|如果|除非|否则|是否/i;
/** Conditions that replay meets by itself: a box for a yes, and nothing typed for an empty cell. */
const ABOUT_CELLS =
  /\b(?:if|unless|whether|depending on) (?:[^\s.,;]+ ){0,3}?(?:(?:is|says|=+) "?(?:yes|true|no|false)\b|(?:given|provided|any|supplied|set)\b)|\b(?:leave|skip|clear|ignore)\b[^.;]*?\bif\b[^.,;]*\b(?:empty|blank|missing|none)\b|\bif\b[^.,;]*\b(?:empty|blank|missing),? (?:leave|skip|clear|ignore)\b|\botherwise (?:leave|untick|uncheck)\b|\b(?:if|whether) \{\{[^{}]+\}\}(?=\s*(?:[.,;]|$|and\b|then\b))/gi;
const SELECTS =
  /\b(?:which|who|whose|where|that (?:is|are|has|have|costs?)|than|under|over|above|below|between|only|cheaper|still|(?:in|out of) stock|available|overdue|unpaid)\b|哪|超过|低于|高于/i;
const QUANTIFIES =
  /\b(?:all|each|every|both)\b(?! (?:of )?(?:the |their |its )?(?:\w+ )?(?:fields?|details|sections?|information|terms)\b)|所有|全部|每[个一条]/i;
const RELATIVE_DATE =
  /\b(?:today|tomorrow|yesterday|tonight|ago|(?:this|last|next|past|previous|current|coming) (?:\d+ )?(?:day|week|weekend|month|quarter|year|\w{3,6}day)s?|in \w+ (?:day|week|month)s?)\b|[今明昨]天|[上下本]个?[周月]|[今去明]年/i;

/** What a task's own words say, apart from its vars. */
export interface Wording {
  /** It asks for the cheapest, the newest or the like. */
  compares: boolean;
  /** It picks things by a condition. */
  selects: boolean;
  /** It says "all" or "each", so the page decides how many steps it takes. */
  quantifies: boolean;
  /** It has a condition or a relative date, so the page or the day decides which steps it takes. */
  branches: boolean;
  /** Whether the task holds this text, or at least all its words. */
  names(text: string): boolean;
  /** The words that lead up to a var, as in `the city {{a}}`. */
  leadsTo(name: string): string;
  text: string;
}

/**
 * Reads what a task asks for. The brief decides; the word lists above serve only where a planner
 * gave none, and can only hand more to a model. `labels` are names of vars and controls, which are
 * skipped: a field "Last visit" asks for no comparison.
 */
export function readWording(task: string, labels: string[] = [], brief?: Brief): Wording {
  const text = tidy(literalOf(task));
  const prose = tidy(literalOf(task.replace(ABOUT_CELLS, " "))).replace(
    /"[^"]*"|“[^”]*”|https?:\/\/\S+|^\s*first\b/gi,
    " ",
  );
  const orders = labels.reduce(
    (rest, label) =>
      placesOf(rest, label).reduceRight((left, at) => left.slice(0, at) + left.slice(at + label.length), rest),
    prose,
  );
  const known = wordsOf(text);
  const compares = brief?.compares ?? COMPARES.test(orders);
  return {
    text,
    compares,
    selects: compares || (brief?.conditional ?? SELECTS.test(orders)),
    quantifies: brief?.repeats ?? QUANTIFIES.test(orders),
    branches: brief?.conditional ?? (BRANCHES.test(orders) || RELATIVE_DATE.test(orders)),
    names(phrase): boolean {
      const words = wordsOf(phrase);
      if (placesOf(text, tidy(phrase).trim()).length > 0) return true;
      // "$50.00" is the task's "$50".
      const [amount] = /\p{L}{4}/u.test(phrase) ? [] : amountsOf(phrase);
      if (amount !== undefined && !/\d[:/-]\d/.test(phrase) && numbersIn(text).includes(amount)) return true;
      return words.size > 0 && !/\d/.test(phrase) && words.isSubsetOf(known);
    },
    leadsTo(name): string {
      const before = task.slice(0, Math.max(0, task.indexOf(`{{${name}}}`))).slice(-80);
      return (before.split(/[,;.}]|\band\b/).at(-1) ?? "").trim().split(/\s+/).slice(-4).join(" ");
    },
  };
}

import { LegworkError } from "../../base/errors.ts";
import type { Choices, Option } from "../../page/act/options.ts";
import { GRADE, grade } from "../../page/find/match.ts";
import { type Located, quote, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";

const MAX_LISTED = 30;

export const choicesOf = ({ frame, handle }: Located): Promise<Choices> => frame.call("choices", handle);

/** Something that belongs to a widget, such as an option. `name` is the text in it to aim at. */
export const partOf = (widget: Located, handle: number, name?: string): Located => ({ ...widget, handle, name });

/** The options that answer best to a label: by the whole label, then by a part or value, then by some of its words. */
export function matching(options: Option[], wanted: string, exactly = false): Option[] {
  const tiers: ((option: Option) => boolean)[] = [
    ({ label }) => label === wanted.trim(),
    ({ label }) => grade(label, wanted) === GRADE.exact,
    ({ aliases }) => aliases.some((alias) => grade(alias, wanted) === GRADE.exact),
    ({ label }) => !exactly && grade(label, wanted) === GRADE.words,
    ({ label }) => !exactly && wanted.length > 2 && grade(label, wanted) === GRADE.prefix,
  ];
  return tiers.map((fits) => options.filter(fits)).find((found) => found.length > 0) ?? [];
}

export async function choose(step: Step, widget: Located, options: Option[], wanted: string): Promise<Option> {
  const { acceptsOption = () => true } = step.options;
  const exact = matching(options, wanted, true);
  const found = exact.length > 0 ? exact : matching(options, wanted).filter(({ label }) => acceptsOption(label));
  const usable = found.filter(({ disabled }) => !disabled);
  const labels = (list: Option[]): string[] => [...new Set(list.map(({ label }) => label).filter(Boolean))];
  const listed = (list: Option[]): string =>
    labels(list).slice(0, MAX_LISTED).map(quote).join(", ") + (labels(list).length > MAX_LISTED ? ", …" : "");
  const [only] = usable;
  if (only && usable.every((option) => option.label === only.label && option.aliases.join() === only.aliases.join()))
    return only;
  const subject = await mention(widget);
  if (only)
    throw new LegworkError(
      "target_ambiguous",
      `${quote(wanted)} fits several options of ${subject}: ${listed(usable)}; give one in full.`,
      { candidates: labels(usable) },
    );
  if (found.length > 0)
    throw new LegworkError("target_disabled", `The option ${listed(found)} of ${subject} is disabled.`);
  const offer = options.length > 0 ? `its options are ${listed(options)}` : "it showed no options";
  throw new LegworkError("option_not_found", `${subject} has no option ${quote(wanted)}; ${offer}.`, {
    options: labels(options).slice(0, 200),
  });
}

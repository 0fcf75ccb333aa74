// Options that lie behind others, in a tree or a cascade of lists.
import { LegworkError } from "../../base/errors.ts";
import type { Choices, Option } from "../../page/act/options.ts";
import { moveMouse } from "../input/mouse.ts";
import { choicesOf, choose, matching, partOf } from "./options.ts";
import { aimAt } from "./pointer.ts";
import { settle } from "./settle.ts";
import { type Located, quote, type Step } from "./step.ts";
import { clickLocated } from "./targeting.ts";

const MAX_OPENED = 60;
const SEPARATOR = /\s*[>›»→]\s*|\s+\/\s+/;

/** Opens a branch, and gives the options that this brought into view. */
async function open(step: Step, widget: Located, branch: Option): Promise<Option[]> {
  const key = ({ handle, label }: Option): string => `${handle} ${label}`;
  const before = (await choicesOf(widget)).options;
  const added = async (): Promise<Option[]> => {
    const { options } = await choicesOf(widget);
    const isRedrawn = !options.some((option) => key(option) === key(branch));
    return options.filter(
      (option) => !before.some((old) => (isRedrawn ? old.label === option.label : key(old) === key(option))),
    );
  };
  const opener = partOf(widget, await widget.frame.call("openerOf", branch.handle));
  // Some open under the pointer, and take a click for a choice.
  const aim = opener.handle === branch.handle ? await aimAt(opener, "hover", false) : undefined;
  if (aim?.state === "ready") await moveMouse(widget.tab, aim.point).then(() => settle(step, widget.frame));
  if ((await added()).length === 0) await clickLocated(step, opener);
  return added();
}

/** Opens the branches along a path, and gives the option at its end. */
async function follow(step: Step, widget: Located, path: string[]): Promise<Option> {
  let level = (await choicesOf(widget)).options;
  for (const name of path.slice(0, -1)) {
    const branch = await choose(step, widget, level, name);
    const inside = branch.isOpen ? [] : await open(step, widget, branch);
    const { options } = await choicesOf(widget);
    level = inside.length > 0 ? inside : options.slice(options.findIndex(({ handle }) => handle === branch.handle) + 1);
    if (inside.length === 0)
      level = level.filter((option) => level.find(({ label }) => label === option.label) === option);
  }
  return choose(step, widget, level, path.at(-1) ?? "");
}

/** The paths of all the options behind the branches on show. The last goes first, so that opening it moves no other. */
async function explore(
  step: Step,
  widget: Located,
  level: Option[],
  above: string[],
  budget: { left: number },
): Promise<string[][]> {
  const paths: string[][] = [];
  for (const { label, handle } of level
    .filter(({ isBranch, isOpen, disabled }) => isBranch && !isOpen && !disabled)
    .toReversed()) {
    const { options } = await choicesOf(widget);
    const branch =
      options.find((one) => one.handle === handle && one.label === label) ?? options.find((one) => one.label === label);
    if (!branch || budget.left-- <= 0) continue;
    const inside = await open(step, widget, branch);
    paths.push(...inside.map((option) => [...above, label, option.label]));
    paths.push(...(await explore(step, widget, inside, [...above, label], budget)));
  }
  return paths;
}

/** An option by its path, such as "Europe / France / Nice", or by its own label. Undefined if no branch has it. */
export async function findInBranches(
  step: Step,
  widget: Located,
  { options, search }: Choices,
  label: string,
): Promise<Option | undefined> {
  const startsPath = (path: string[]): boolean => path.length > 1 && matching(options, path[0] ?? "", true).length > 0;
  const given = [label.split(SEPARATOR), label.split("/")].find(startsPath);
  const hasBranches = options.some(({ isBranch }) => isBranch);
  // A list may not say that its options lead on. Only a path is reason enough to press one.
  if (given && (hasBranches || search === undefined)) return follow(step, widget, given);
  if (!hasBranches) return undefined;
  const paths = await explore(step, widget, options, [], { left: MAX_OPENED });
  const ending = (path: string[]): Option[] =>
    options.slice(0, 1).map((option) => ({ ...option, label: path.at(-1) ?? "", aliases: [] }));
  const [path, ...others] = paths.filter((each) => matching(ending(each), label, true).length > 0);
  if (path && others.length > 0) {
    const candidates = [path, ...others].map((each) => each.join(" / "));
    const message = `${quote(label)} is in several branches: ${candidates.map(quote).join(", ")}; give one in full.`;
    throw new LegworkError("target_ambiguous", message, { candidates });
  }
  if (!path) return undefined;
  const [shown] = matching((await choicesOf(widget)).options, label, true);
  return shown ?? follow(step, widget, path);
}

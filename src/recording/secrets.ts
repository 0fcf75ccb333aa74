// Which of the typed values are secrets, and what they are called.
import type { StepEdit } from "../contract/recordings.ts";
import { nameFor, takeName } from "./names.ts";
import type { Shown } from "./shown.ts";

/** As authenticators and text messages give them. */
const CODE = /^\d{3,4}[ -]?\d{3,4}$/;

export type Edits = ReadonlyMap<string, StepEdit>;

export const typedIn = ({ deed }: Shown): string | undefined =>
  deed?.action.type === "fill" ? deed.action.value : undefined;

/** The one field of the form that comes straight after a password, with a few digits in it, is a one-time code. */
function followsPassword(steps: Shown[], at: number): boolean {
  const step = steps[at];
  const earlier = steps.slice(0, at).findLastIndex((each) => typedIn(each) !== undefined);
  const fields = step?.before?.fields.filter(({ role }) => role === "textbox") ?? [];
  const presses = steps.slice(earlier + 1, at).filter(({ deed }) => deed && deed.action.type !== "check");
  const isAlone = fields.length === 1 && !step?.deed?.target?.isSearch && presses.length === 1;
  const isSent = steps[at + 1]?.deed?.target?.maySubmit !== false;
  return steps[earlier]?.deed?.secret === "password" && isAlone && isSent && CODE.test((step && typedIn(step)) ?? "");
}

/**
 * The name of the secret that each such step types. What only looks like a code stops being a secret when the person
 * says so, or gives its value as a var.
 */
export function secretNames(steps: Shown[], edits: Edits, given: Map<string, string> | undefined): Map<Shown, string> {
  const names = new Map<Shown, string>();
  const taken = new Set<string>();
  for (const [at, step] of steps.entries()) {
    const [value, edit, kind] = [typedIn(step), edits.get(step.id), step.deed?.secret];
    if (!value) continue;
    const [named] = [...(given ?? [])].findLast(([, each]) => each === value) ?? [];
    const isLikely = kind === "likely" || followsPassword(steps, at);
    const isSecret = (kind !== undefined && kind !== "likely") || (edit?.secret ?? (isLikely && named === undefined));
    if (!isSecret) continue;
    const label = step.deed?.target?.name ?? "";
    // A password that is typed twice is one secret, and so is one that was mistyped at first.
    const isSame = (other: Shown): boolean =>
      typedIn(other) === value || (other.deed?.target?.name === label && other.from === step.from);
    const [, earlier] = [...names].find(([other]) => isSame(other)) ?? [];
    const usual = kind === "password" ? "password" : kind || isLikely ? "code" : undefined;
    const own = usual && !taken.has(usual) ? usual : nameFor(label, "secret");
    // Where a user's name is their password too, that var stays the name.
    const isAlsoPlain = steps.some((other) => !other.deed?.secret && other !== step && typedIn(other) === value);
    names.set(step, edit?.var ?? earlier ?? (isAlsoPlain ? undefined : named) ?? takeName(taken, own));
  }
  return names;
}

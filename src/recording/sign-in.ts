import type { Shown } from "./shown.ts";

/** A name, perhaps a company, and a box to stay signed in. */
const MAX_OTHER_ENTRIES = 3;
const MAX_STEPS_TO_CODE = 3;

const enters = ({ deed }: Shown): boolean => /^(?:fill|select|check)$/.test(deed?.action.type ?? "");
const hasSent = ({ deed, navigated, journal }: Shown): boolean =>
  navigated || (deed?.target?.maySubmit === true && journal.exchanges.some(({ isBackground }) => !isBackground));

/** How many of the first steps are a sign-in. None if it is the whole task, or if a password is asked for some other end. */
export function signInLength(steps: Shown[], secrets: Map<Shown, string>): number {
  const first = steps.findIndex((step) => step.deed?.secret === "password");
  const way = steps.slice(0, Math.max(0, first));
  const fields = new Set(way.filter(enters).map(({ deed }) => deed?.target?.name));
  const isAtStart =
    fields.size <= MAX_OTHER_ENTRIES &&
    !way.some(({ mark, deed }) => mark || (deed?.target?.row?.texts.length ?? 0) > 2);
  if (first < 0 || !isAtStart || !steps[first]?.before?.asksPassword) return 0;

  let end = 0;
  for (let secret = first; secret >= 0; ) {
    const from = secret;
    const sent = steps.findIndex((step, at) => at >= from && hasSent(step));
    if (sent < 0 || steps.slice(from + 1, sent).filter(enters).length > MAX_OTHER_ENTRIES) break;
    end = sent + 1;
    // A mistyped password is given again, and a code follows as a form of its own.
    const isMore = (step: Shown): boolean =>
      secrets.has(step) &&
      (step.deed?.secret !== "password" || secrets.get(step) === secrets.get(steps[first] ?? step));
    const next = steps.slice(end, end + MAX_STEPS_TO_CODE).findIndex(isMore);
    secret = next < 0 ? -1 : end + next;
  }
  return end < steps.length ? end : 0;
}

/** The sign-in without its false starts, and without what was only put out of the way. */
export function neededOf(signIn: Shown[], secrets: Map<Shown, string>): Shown[] {
  const needless = new Set<Shown>();
  const nameOf = (step: Shown | undefined): string | undefined => step?.deed?.target?.name;
  for (const [at, step] of signIn.entries()) {
    const again = signIn.findIndex((other, later) => later > at && enters(other) && nameOf(other) === nameOf(step));
    if (!enters(step) || again < 0) continue;
    needless.add(step);
    const vain = secrets.has(step) ? signIn.slice(at + 1, again).filter((other) => !enters(other)) : [];
    for (const press of vain) needless.add(press);
  }
  const firstEntry = signIn.findIndex(enters);
  for (const step of signIn.slice(0, firstEntry)) {
    const hadForm = step.before?.fields.some(({ name }) => name === nameOf(signIn[firstEntry]));
    if (hadForm) needless.add(step);
  }
  return signIn.filter((step) => !needless.has(step));
}

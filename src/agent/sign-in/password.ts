import { LegworkError } from "../../base/errors.ts";
import type { RunContext } from "../context.ts";
import { entriesBefore, isPasswordEntry, type PageSeen, type TraceStep } from "../trace.ts";
import { submissionsOf } from "../writes/submissions.ts";

const sentPasswords = (run: RunContext): TraceStep[] =>
  submissionsOf(run)
    .filter(({ step }) => step.maySubmit)
    .flatMap(({ entries }) => entries.filter(isPasswordEntry));

const isOnPage = ({ outcome }: TraceStep, page: PageSeen | undefined): boolean =>
  page?.fields.some(({ name }) => name === outcome.target?.name) ?? false;

export function passwordRefused(page: PageSeen | undefined): LegworkError {
  const [said] = [...(page?.complaints ?? []), ...(page?.notices ?? [])];
  const told = `The site still asks for the password${said ? `, and says ${JSON.stringify(said)}` : ""}.`;
  return new LegworkError("sign_in_failed", `${told} It was tried once only, so that the account is not locked.`);
}

/** Whether a password has been sent, and the page asks for it again. */
export const asksAgain = (run: RunContext, page: PageSeen): boolean =>
  sentPasswords(run).some((entry) => isOnPage(entry, page));

/** Throws before a sign-in sends the same password a second time. */
export function guardPassword(run: RunContext): void {
  const { steps, pages } = run.trace;
  const sent = sentPasswords(run).map(({ entered }) => entered);
  const inForm = entriesBefore(run.trace, steps.length).filter((entry) => isOnPage(entry, pages.at(-1)));
  if (inForm.some((entry) => isPasswordEntry(entry) && sent.includes(entry.entered)))
    throw passwordRefused(pages.at(-1));
}

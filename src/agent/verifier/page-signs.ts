import { isSameSite } from "../../base/domains.ts";
import { isRead, lastHopOf } from "../../browser/exchanges.ts";
import { plain } from "../../text/normalize.ts";
import type { RunContext } from "../context.ts";
import { listed } from "../text.ts";
import type { PageSeen, Trace, TraceStep } from "../trace.ts";
import { describeExchange } from "../writes/fate.ts";
import { endpointOf } from "../writes/payload.ts";
import { soundsInvalid } from "./denials.ts";
import { doubt, type Finding, refusal } from "./finding.ts";

/** The site is down, wants a login or is keeping robots out. What such a page says is not what was asked for. */
const isErrorStatus = (status = 0): boolean => status >= 500 || [401, 403, 429].includes(status);

const withoutNumbers = (texts: string[]): string => plain(texts.join(" ")).replace(/\d+/g, "0").slice(0, 250);

/** The red or error text that the last send brought, also if it has gone again. */
function complaintsAfterSend({ steps, pages }: Trace, page: PageSeen): string[] {
  const lastSend = steps.findLastIndex(({ maySubmit, entered }) => maySubmit || entered !== undefined);
  if (lastSend < 0) return [];
  // Red text from before the last send is part of the page, unless it answered an earlier send.
  const hasSentBefore = steps.slice(0, lastSend).some(({ maySubmit, outcome }) => maySubmit && !outcome.navigated);
  const before = hasSentBefore ? undefined : pages.findLast(({ at }) => at <= lastSend);
  const showing = page.complaints.filter((text) => !before?.complaints.includes(text));

  const glimpsed = steps.slice(lastSend).flatMap(({ outcome }) => outcome.glimpses.flatMap((each) => each.complaints));
  const wasThereAtSend = (text: string): boolean =>
    pages.some((each) => each.at <= lastSend && each.complaints.includes(text));
  return [...new Set([...showing, ...glimpsed.filter((text) => !wasThereAtSend(text))])];
}

/** Does the page complain of what the run did? `expected` is text that the user asked to see. */
export function checkComplaints({ trace }: RunContext, page: PageSeen, expected: string[]): Finding[] {
  const { steps, pages } = trace;
  const firstInput = steps.findIndex((step) => step.entered !== undefined || step.maySend);
  if (firstInput < 0) return [];
  const standing = new Set(
    pages.flatMap((each) => (each.at <= firstInput ? [...each.invalid, ...each.complaints] : [])),
  );
  const isExpected = (text: string): boolean => expected.some((each) => plain(text).includes(plain(each)));
  const isNew = (text: string): boolean => !standing.has(text) && !isExpected(text);
  const invalid = page.invalid.filter(isNew);
  const message = `The page shows an error: ${listed(invalid)}.`;
  // A task may be to find out what a form objects to.
  if (invalid.length > 0 && trace.brief?.changes === false) return [doubt("invalid", message, "field_invalid")];
  if (invalid.length > 0) return [refusal(message, "field_invalid")];

  const complaints = complaintsAfterSend(trace, page).filter(isNew);
  if (complaints.length === 0) return [];
  const told = `The page shows this in red or as an error: ${listed(complaints)}.`;
  const isStanding = (text: string): boolean => page.complaints.includes(text) && soundsInvalid(text);
  if (complaints.some(isStanding) && trace.brief?.changes !== false) return [refusal(told, "field_invalid")];
  return [doubt(`complaint ${withoutNumbers(complaints)}`, told, "unfamiliar")];
}

/** Whether a step was led away from the address that it asked for. */
function wasRedirected({ outcome, action }: TraceStep): boolean {
  const document = outcome.exchanges.find(({ kind }) => kind === "document");
  const asked = URL.parse(document?.url ?? "")?.pathname;
  return action.type === "goto" && asked !== undefined && asked !== "/" && asked !== URL.parse(outcome.url)?.pathname;
}

/** Doubts a page that is an error or a sign-in page, or that failed to load its data. */
export function checkPage({ trace }: RunContext, page: PageSeen): Finding[] {
  const { status = 0, asksPassword, at } = page;
  const told = `The page came with HTTP status ${status}.`;
  if (status >= 400) return [doubt(`status ${status}`, told, isErrorStatus(status) ? "error_page" : undefined)];
  const last = trace.steps.slice(0, at).findLast(({ traits }) => !traits.onlyLooks);
  if (!last) return [];
  if (asksPassword && wasRedirected(last)) {
    return [doubt("sign_in", `The site led to a sign-in page, ${page.url}.`, "sign_in_page")];
  }
  const ownReads = last.outcome.exchanges.filter((each) => isRead(each) && isSameSite(each.url, page.url));
  const failed = ownReads.map(lastHopOf).find((each) => each.kind === "script" && isErrorStatus(each.status));
  const key = failed && `data ${endpointOf(failed.url).replace(/\d+/g, "0")}`.slice(0, 300);
  return failed && key ? [doubt(key, `While the page loaded, ${describeExchange(failed)}.`)] : [];
}

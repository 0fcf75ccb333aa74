import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import { LINK } from "../../page/lists/find-lists.ts";
import type { ListPage, Wanted } from "../../page/lists/read-list.ts";
import { numbersIn } from "../../text/numbers.ts";
import { isRead, lastHopOf } from "../exchanges.ts";
import { type Frame, unlessGone } from "../tabs/frame.ts";
import { gateScripts } from "../tabs/gate.ts";
import { Journal } from "../tabs/journal.ts";
import { inFrame, readyFrames } from "../view/frames.ts";
import { pageText } from "../view/page-text.ts";
import { search } from "./search.ts";
import { settle } from "./settle.ts";
import { type Located, quote, type Step } from "./step.ts";
import { clickLocated } from "./targeting.ts";

const MAX_PAGES = 10_000;
const MAX_ROWS = 200_000;
const POLL_MS = 100;
/** Pages notice a scroll late: by an observer, or after a pause of their own. */
const SCROLL_LAG_MS = 300;

/** A list as far as it has been read. */
interface Reading {
  wanted: Wanted;
  head: string[];
  rows: string[][];
  page: number;
  /** The items of the page that is open: how many there are, and the latest that were read. */
  count: number;
  latest: string[];
  usual?: string;
  known: string[];
}

const incomplete = (message: string): LegworkError => new LegworkError("not_verified", message).because("list_cut");

async function readPage(step: Step, reading: Reading): Promise<(ListPage & { frame: Frame }) | undefined> {
  const { wanted, page, rows, usual, known, count, latest } = reading;
  const progress = { page, rows: rows.length, usual, known };
  for (const frame of await readyFrames(await step.tab())) {
    const seen = await inFrame(frame, () =>
      unlessGone(frame.call("listPage", wanted, progress, { count, last: latest.at(-1) ?? "" })),
    );
    if (seen === "several") throw new LegworkError("target_ambiguous", "Several tables have these columns.");
    if (seen && seen !== "none") return { ...seen, frame };
  }
  return undefined;
}

/** Adds the rows that have not been read, and says how many those are. Scrolling shows some rows twice. */
function addNewRows(reading: Reading, { head, rows, count, skipped }: ListPage, hasScrolled: boolean): number {
  const keys = rows.map((row) => JSON.stringify(row));
  const { latest } = reading;
  const overlaps = (length: number): boolean =>
    latest.at(-length) === keys[0] && latest.slice(-length).every((key, at) => key === keys[at]);
  let overlap = skipped > 0 ? 0 : Math.min(latest.length, keys.length);
  // After a click the old rows are all still there, or all gone. A scroll may keep any part of them.
  const isPossible = (length: number): boolean => hasScrolled || length === latest.length;
  while (overlap > 0 && !(isPossible(overlap) && overlaps(overlap))) overlap--;
  // Cards may bring a piece that no earlier one had.
  for (const name of head) if (!reading.head.includes(name)) reading.head.push(name);
  for (const row of rows.slice(overlap)) reading.rows.push(reading.head.map((name) => row[head.indexOf(name)] ?? ""));
  reading.count = count;
  if (skipped > 0) latest.push(...keys);
  else if (rows.length > overlap) reading.latest = keys;
  if (reading.rows.length > MAX_ROWS)
    throw incomplete(`The list has more than ${MAX_ROWS} rows. Narrow it with a filter.`);
  return rows.length - overlap;
}

function assertLoaded({ tabs }: Step, reading: Reading): void {
  const own = tabs.journal.exchanges
    .filter(({ isBackground, kind }) => !isBackground && kind !== "beacon")
    .map(lastHopOf);
  const failed = own.find(({ status = 0 }) => status >= 400);
  if (failed)
    throw incomplete(`After ${reading.rows.length} rows the site answered ${failed.status}, so the list is not whole.`);
  if (tabs.journal.isBusy)
    throw incomplete(`After ${reading.rows.length} rows the site is still loading, so the list is not whole.`);
}

/** Presses a control that may or may not show more rows. Nothing that could change the site gets out. */
async function clickWithoutWrites(step: Step, control: Located, name: string): Promise<void> {
  const refusal = incomplete(
    `${quote(name)} may lead to more rows, but it sends something. If it does lead on, name it as \`next\`.`,
  );
  step.tabs.rules.hold = (request) => (isRead(request) ? undefined : refusal);
  step.tabs.rules.denyDownloads = true;
  if (control.tab.hasSocket) throw refusal;
  await gateScripts(control.tab);
  await clickLocated(step, control).catch((error: unknown) => {
    if (!(error instanceof LegworkError) || error.code !== "blocked_download") throw error;
    step.tabs.journal.failure = undefined;
  });
}

async function nextControl(
  step: Step,
  { next }: ActionOf<"read_table">,
  seen: ListPage & { frame: Frame },
): Promise<(Located & { name?: string; isGuess?: boolean }) | undefined> {
  const tab = await step.tab();
  const isNamed = next?.name !== undefined && seen.next?.name.includes(next.name);
  const hasFoundIt = isNamed && !seen.next?.isGuess;
  const [named] = next && !hasFoundIt ? await search(tab, next, "click") : [];
  const isControl = named && (await named.frame.call("describe", named.handle, "click")).role !== "text";
  if (named && isControl && !(await named.frame.call("isDisabled", named.handle))) return named;
  return seen.next && { tab, frame: seen.frame, ...seen.next, isGuess: seen.next.isGuess && !isNamed };
}

/** Gets more rows, by a control or by scrolling. Gives the page that came, or nothing at the list's end. */
async function nextPage(
  step: Step,
  action: ActionOf<"read_table">,
  reading: Reading,
  seen: ListPage & { frame: Frame },
): Promise<typeof seen | undefined> {
  step.tabs.journal = new Journal();
  // A page of a list may itself draw more rows as it is scrolled.
  const mayScroll = !seen.next || seen.next.isGuess || reading.page === 1;
  if (mayScroll && (await seen.frame.call("scrollList", reading.wanted))) {
    for (const pauseMs of [0, SCROLL_LAG_MS]) {
      await sleep(pauseMs, step.signal);
      await seen.frame.call("nextFrame");
      await settle(step, seen.frame);
      const more = await readPage(step, reading);
      if (more && addNewRows(reading, more, true) > 0) return more;
    }
    assertLoaded(step, reading);
  }
  const control = await nextControl(step, action, seen);
  if (!control) return undefined;
  const urlBefore = control.tab.main.url;
  await (control.isGuess ? clickWithoutWrites(step, control, control.name ?? "") : clickLocated(step, control));
  reading.page++;
  reading.usual = control.name;
  const more = await readPage(step, reading);
  const hasTurned = more?.skipped === 0 && (await step.tab()).main.url === urlBefore;
  const added = more ? addNewRows(reading, more, false) : 0;
  if (control.isGuess && added > 0 && hasTurned) {
    throw incomplete(
      `${quote(control.name ?? "")} changed the rows. If it leads to the next page, name it as \`next\`.`,
    );
  }
  if (added > 0) return more;
  assertLoaded(step, reading);
  if (control.isGuess && action.known) {
    throw incomplete(
      `${quote(control.name ?? "")} was not on offer when this list was whole, and it gave no more rows.`,
    );
  }
  if (!more && !control.isGuess)
    throw incomplete(`After ${reading.rows.length} rows the next page does not show the list.`);
  reading.page--;
  return undefined;
}

/** A line such as "51–75 of 90" says that there is more. */
async function assertNoMoreRows(step: Step, { rows: { length } }: Reading): Promise<void> {
  const endsHere = new RegExp(String.raw`\d ?[-–—~〜] ?${length}(?![\d.,:/-]\d|\d)`);
  const lines = (await pageText(await step.tab(), "plain")).split("\n").filter((line) => !line.startsWith("|"));
  const isCounter = (line: string): boolean => line.length < 100 && endsHere.test(line) && !/\d{4}-\d\d-/.test(line);
  const counter = lines.find((line) => isCounter(line) && Math.max(...numbersIn(line)) > length);
  if (counter)
    throw incomplete(
      `The page says ${quote(counter)}, and no way to the rest was found. Name the control as \`next\`.`,
    );
}

/** Reads a table or a run of cards through all its pages. It fails where it cannot tell that the list is whole. */
export async function readTable(step: Step, action: ActionOf<"read_table">): Promise<string> {
  const { columns, cards, pages, known = [] } = action;
  const reading: Reading = { wanted: { columns, cards }, head: [], rows: [], page: 1, count: 0, latest: [], known };
  let seen = await readPage(step, reading);
  while (!seen && step.timeLeft() > 0) seen = await Bun.sleep(POLL_MS).then(() => readPage(step, reading));
  if (!seen) throw new LegworkError("target_not_found", "The page has no such table or list.");
  reading.wanted = seen.cards
    ? { cards: seen.cards, columns }
    : { columns: columns ?? seen.head.filter((name) => !name.endsWith(LINK)) };
  if (!columns && !seen.cards) seen = await readPage(step, reading);
  if (seen) addNewRows(reading, seen, false);

  for (let turns = 1; seen && reading.page !== pages; turns++) {
    if (turns >= MAX_PAGES) throw incomplete(`The list has more than ${MAX_PAGES} pages. Narrow it with a filter.`);
    seen = await nextPage(step, action, reading, seen);
  }
  step.hasMore = seen?.next !== undefined && !seen.next.isGuess;
  if (pages === undefined) await assertNoMoreRows(step, reading);
  step.rows = reading.rows.map((row) => Object.fromEntries(reading.head.map((name, at) => [name, row[at] || null])));
  const onPages = reading.page === 1 ? "1 page" : `${reading.page} pages`;
  return `Read ${reading.rows.length} rows on ${onPages}${step.hasMore ? "; more follow" : ""}.`;
}

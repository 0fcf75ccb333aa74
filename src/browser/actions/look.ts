import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import { unlessGone } from "../tabs/frame.ts";
import { matchingLines, pageText, shows, snapshotLines } from "../view/page-text.ts";
import { isPdf, pdfText } from "../view/pdf.ts";
import { readCode } from "./code-editors.ts";
import { dismissWall } from "./consent.ts";
import { open } from "./navigate.ts";
import { settle } from "./settle.ts";
import { quote, type Step } from "./step.ts";
import { reach } from "./targeting.ts";
import { enterField } from "./write.ts";

const WAIT_MS = 10_000;
const POLL_MS = 40;
const MAX_TEXT = 2_000_000;

async function savedText(step: Step, name: string | undefined): Promise<string | undefined> {
  const path =
    name && /\.(pdf|csv|tsv|txt|md|json|xml)$/i.test(name)
      ? await step.options.files.pathOf(name).catch(() => undefined)
      : undefined;
  if (!path) return undefined;
  return (await isPdf(path))
    ? pdfText(path)
    : Bun.file(path)
        .slice(0, 4 * MAX_TEXT)
        .text();
}

async function textOf(step: Step, { target }: ActionOf<"read">): Promise<string> {
  if (!target && step.tabs.pdf) return step.tabs.pdf.text();
  const saved = await savedText(step, target?.name);
  if (saved !== undefined) return saved;
  await dismissWall(step, await step.tab());
  if (!target) return pageText(await step.tab(), "markdown");
  const part = await reach(step, target, { purpose: "read", maySubmit: false });
  const editor = await part.frame.call("cutEditor", part.handle);
  const whole = editor === null ? undefined : { ...part, handle: editor };
  if (whole && ["ready", "read-only"].includes((await enterField(step, whole)).state)) return readCode(whole);
  const link = await part.frame.call("pdfLinkOf", part.handle);
  if (!link) return pageText(part.tab, "markdown", part);
  await open(step, link);
  return (await savedText(step, step.files.at(-1)?.name)) ?? pageText(await step.tab(), "markdown");
}

export async function read(step: Step, action: ActionOf<"read">): Promise<string> {
  const text = await textOf(step, action);
  return text.length > MAX_TEXT
    ? `${text.slice(0, MAX_TEXT).replace(/\S{1,200}$/, "")}\n… cut at ${MAX_TEXT} characters.`
    : text;
}

export async function find(step: Step, { text }: ActionOf<"find">): Promise<string> {
  if (step.tabs.pdf) return matchingLines((await step.tabs.pdf.text()).split("\n"), text);
  const { lines } = await snapshotLines(await step.tab(), null);
  return matchingLines(
    lines.flatMap((line) => line.text.split("\n")),
    text,
  );
}

/** Text that came and went during this action or the one before. */
function passingTexts({ tabs: { journal } }: Step): string[] {
  return [journal.earlier, journal].flatMap(({ dialogs, glimpses }) => [
    ...dialogs.flatMap(({ type, message }) => (type === "alert" ? [message] : [])),
    ...glimpses.flatMap(({ lines }) => lines),
  ]);
}

export async function wait(step: Step, { text, gone, url, ms }: ActionOf<"wait">): Promise<void> {
  const conditional = text ?? gone ?? url;
  if (!conditional) {
    if (ms) await sleep(ms, step.signal);
    return void (await settle(step));
  }
  /** The first condition that does not hold yet. */
  const unmet = async (): Promise<string> => {
    const tab = await step.tab();
    if (tab.main.phase === "fetching") return "The next page has not come";
    if (url && !tab.main.url.includes(url) && !tab.main.url.includes(encodeURI(url)))
      return `The address is still ${quote(tab.main.url)}, without ${quote(url)},`;
    const shown = text || gone ? `${(await step.tabs.pdf?.text()) ?? ""}\n${await pageText(tab, "plain")}` : "";
    if (text && !shows([shown, ...passingTexts(step)].join("\n"), text)) return `${quote(text)} has not appeared`;
    return gone && shows(shown, gone) ? `${quote(gone)} is still there` : "";
  };
  const usual = ms ?? WAIT_MS;
  for (;;) {
    const began = performance.now();
    const problem = (await unlessGone(unmet())) ?? "The page is still changing";
    if (!problem) return;
    if (step.timeLeft(usual) <= 0) throw new LegworkError("timeout", `${problem} after ${step.limit(usual) / 1000} s.`);
    // A long page is looked at less often.
    await sleep(Math.max(POLL_MS, performance.now() - began), step.signal);
  }
}

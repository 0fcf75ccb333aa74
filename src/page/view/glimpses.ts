import { report } from "../dom/report.ts";
import { allRoots } from "../dom/tree.ts";
import { read } from "./markdown.ts";
import { complaints, notices } from "./messages.ts";

const WATCH_MS = 20_000;
const MAX_LINE = 400;
const MAX_LINES = 2000;
/** Reading the page may take at most this share of its main thread's time. */
const SHARE = 1 / 5;

let watch: { observer: MutationObserver; told: Set<string>; until: number; nextAt: number; timer?: number } | undefined;

function look(): void {
  if (!watch) return;
  const began = performance.now();
  const { told } = watch;
  const untold = (kind: string, texts: string[]): string[] =>
    texts.filter((text) => text.length <= MAX_LINE && !told.has(kind + text) && told.add(kind + text));
  const shown = read("plain", null).map(({ text }) => text);
  const glimpse = {
    lines: untold("line", shown).slice(0, MAX_LINES),
    complaints: untold("complaint", complaints()),
    notices: untold("notice", notices()),
  };
  if (Object.values(glimpse).some((texts) => texts.length > 0)) report({ glimpse });
  watch.timer = undefined;
  watch.nextAt = began + (performance.now() - began) / SHARE;
}

/** Reports the text that shows now, as soon as `SHARE` allows. */
export function glimpseSoon(): void {
  if (!watch || watch.timer !== undefined) return;
  if (performance.now() > watch.until) stopGlimpsing();
  else watch.timer = window.setTimeout(look, watch.nextAt - performance.now());
}

/** From now until the next action, text is reported as it appears: a notice may be gone before anyone asks. */
export function startGlimpsing(): void {
  if (watch) return;
  const observer = new MutationObserver(glimpseSoon);
  const options = { subtree: true, childList: true, characterData: true, attributes: true };
  for (const root of allRoots()) observer.observe(root, options);
  watch = { observer, told: new Set(), until: performance.now() + WATCH_MS, nextAt: 0 };
}

export function stopGlimpsing(): void {
  watch?.observer.disconnect();
  clearTimeout(watch?.timer);
  watch = undefined;
}

import { plain } from "../../text/normalize.ts";
import { type RunContext, withVars } from "../context.ts";
import type { PageSeen, Trace, TraceStep } from "../trace.ts";

/** Text that came to the run from outside. What the agent typed or sought is no source. */
export interface Source {
  /** How many steps had been taken. */
  at: number;
  url: string;
  /** `glimpse`: text that may have come and gone. `event`: a dialog or a download, which is new each time. `aside`: titles, controls and other tools' answers. */
  kind: "page" | "glimpse" | "event" | "aside";
  raw: string;
  text: string;
}

const CONTROL_NAME = /\[\w*e\d+ [\w-]+ "((?:[^"\\]|\\.)*)"/g;

export function typedValues(run: RunContext): string[] {
  const typing = run.trace.steps.filter(({ action }) => action.type === "fill" || action.type === "type");
  return typing.map((step) => plain(step.entered ?? "")).filter(Boolean);
}

type Found = Omit<Source, "text">;

/** Lines for what a page's text leaves out: controls with only an icon, and those that are on. */
export function controlLines({ text, controls, fields }: PageSeen): string[] {
  const telling = controls.filter(({ name, state }) => name && (state === "pressed" || !text.includes(name)));
  const switches = fields.filter(({ role, value }) => role === "switch" && value !== "");
  return [
    ...telling.map(({ name, state }) => `${name}${state && ` (${state})`}`),
    ...switches.map(({ name }) => `${name} (on)`),
  ];
}

/** The lines and alerts that showed at any moment from the step at `from` on. */
export function passingLines({ steps }: Trace, from: number, until?: number): string[] {
  const lines = steps
    .slice(Math.max(0, from), until)
    .flatMap(({ outcome: { glimpses, dialogs } }) => [
      ...glimpses.flatMap((glimpse) => glimpse.lines),
      ...dialogs.flatMap(({ type, message }) => (type === "alert" ? message : [])),
    ]);
  return [...new Set(lines)];
}

function ofPage(page: PageSeen, typed: string[]): Found[] {
  const { at, url, title, text, fields } = page;
  const given = fields.filter(({ value }) => value && !typed.includes(plain(value)));
  const aside = [title, ...given.map(({ name, value }) => `${name}: ${value}`)].join("\n");
  return [
    { at, url, kind: "page", raw: [text, ...controlLines(page)].join("\n") },
    { at, url, kind: "aside", raw: aside },
  ];
}

function ofStep({ traits, outcome, from, snapshot = "" }: TraceStep, at: number): Found[] {
  const { result, url, dialogs, files, glimpses } = outcome;
  const names = [...snapshot.matchAll(CONTROL_NAME)].map(([, name]) => name);
  const events = [
    ...dialogs.filter(({ type }) => type === "alert").map(({ message }) => message),
    ...files.map(({ name }) => name),
  ];
  const reading = result.ok && traits.answers === "site" ? result.text : undefined;
  return [
    { at, url: from, kind: "aside", raw: names.join("\n") },
    { at: at + 1, url, kind: "glimpse", raw: glimpses.flatMap(({ lines }) => lines).join("\n") },
    { at: at + 1, url, kind: "event", raw: events.join("\n") },
    { at: at + 1, url, kind: "aside", raw: reading ?? "" },
  ];
}

/** The text that a wait found, if it came and went so that no recorded page has it. */
function ofWait(run: RunContext, { action, outcome }: TraceStep, at: number): Found[] {
  if (action.type !== "wait" || typeof action.text !== "string" || !outcome.result.ok) return [];
  const raw = withVars(run, action.text);
  const isOnRecord = run.trace.pages.some(({ text }) => text.toLowerCase().includes(raw.toLowerCase()));
  return isOnRecord ? [] : [{ at: at + 1, url: outcome.url, kind: "aside", raw }];
}

export function sourcesOf(run: RunContext): Source[] {
  const { pages, steps, readings } = run.trace;
  const typed = typedValues(run);
  const plainTexts = new Map<string, string>();
  const found: Found[] = [
    ...pages.flatMap((page) => ofPage(page, typed)),
    ...steps.flatMap(ofStep),
    ...steps.flatMap((step, at) => ofWait(run, step, at)),
    ...readings.map(({ at, url, text }): Found => ({ at, url, kind: "aside", raw: text })),
  ];
  return found
    .filter(({ raw, kind }) => raw || kind === "page")
    .map((source) => {
      const text = plainTexts.get(source.raw) ?? plain(source.raw);
      plainTexts.set(source.raw, text);
      return { ...source, text };
    });
}

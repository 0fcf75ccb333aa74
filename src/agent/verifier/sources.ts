import { plain } from "../../text/normalize.ts";
import { type RunContext, withVars } from "../context.ts";
import type { PageSeen, TraceStep } from "../trace.ts";

/** Text that came to the run from outside. What the agent typed, sought or was told by an error is never one. */
export interface Source {
  /** How many steps had been taken. */
  at: number;
  url: string;
  /** `event`: a dialog or a download, which is new each time. `aside`: titles, controls and other tools' answers. */
  kind: "page" | "event" | "aside";
  raw: string;
  text: string;
}

const READING_ACTIONS = new Set(["read", "fetch", "search", "compute"]);
const CONTROL_NAME = /\[\w*e\d+ [\w-]+ "((?:[^"\\]|\\.)*)"/g;

export function typedValues(run: RunContext): string[] {
  const typing = run.trace.steps.filter(({ action }) => action.type === "fill" || action.type === "type");
  return typing.map((step) => plain(step.entered ?? "")).filter(Boolean);
}

type Found = Omit<Source, "text">;

function ofPage({ at, url, title, text, fields }: PageSeen, typed: string[]): Found[] {
  const given = fields.filter(({ value }) => value && !typed.includes(plain(value)));
  const aside = [title, ...given.map(({ name, value }) => `${name}: ${value}`)].join("\n");
  return [
    { at, url, kind: "page", raw: text },
    { at, url, kind: "aside", raw: aside },
  ];
}

function ofStep({ action, outcome, from, snapshot = "" }: TraceStep, at: number): Found[] {
  const { result, url, dialogs, files } = outcome;
  const names = [...snapshot.matchAll(CONTROL_NAME)].map(([, name]) => name);
  const events = [
    ...dialogs.filter(({ type }) => type === "alert").map(({ message }) => message),
    ...files.map(({ name }) => name),
  ];
  const reading = result.ok && READING_ACTIONS.has(action.type) ? result.text : undefined;
  return [
    { at, url: from, kind: "aside", raw: names.join("\n") },
    { at: at + 1, url, kind: "event", raw: events.join("\n") },
    { at: at + 1, url, kind: "aside", raw: reading ?? "" },
  ];
}

/** Text that came and went during a wait was seen by the browser alone. */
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

// The only file that knows how a prompt is laid out.
import type { ModelCall } from "../../../test/support/scripted-model.ts";
import { Snapshot } from "./snapshot.ts";

export interface PastStep {
  /** Such as `click "Create"`. */
  action: string;
  /** What came of it, in Legwork's words. */
  outcome: string;
  failed: boolean;
}

/** All that a scripted planner may go by. */
export interface Prompt {
  vars: Record<string, string>;
  notes: string;
  steps: PastStep[];
  url: URL;
  page: Snapshot;
  hasPicture: boolean;
}

function dataUnder(title: string, text: string): string {
  return text.match(new RegExp(`^${title}\\n<data>\\n(.*?)\\n</data>`, "ms"))?.[1] ?? "";
}

function varsIn(text: string): Record<string, string> {
  const lines = [...text.matchAll(/^\{\{(\w+)\}\} = (".*")$/gm)];
  return Object.fromEntries(lines.map(([, name, value = ""]) => [name, JSON.parse(value)]));
}

function stepsIn(text: string): PastStep[] {
  const lines = [...dataUnder("Steps so far:", text).matchAll(/^\d+\. (.*?) → (.*)$/gm)];
  return lines.map(([, action = "", outcome = ""]) => ({ action, outcome, failed: outcome.startsWith("FAILED") }));
}

export function readPrompt({ user, hasImage }: ModelCall): Prompt {
  const [heading = "", ...snapshot] = dataUnder("The page now:", user).split("\n");
  return {
    vars: varsIn(user),
    notes: user.match(/^Your notes:\n(.*?)\n\n/ms)?.[1] ?? "",
    steps: stepsIn(user),
    url: new URL(heading.match(/\((http\S+)\)$/)?.[1] ?? "about:blank"),
    page: new Snapshot(snapshot.join("\n")),
    hasPicture: hasImage,
  };
}

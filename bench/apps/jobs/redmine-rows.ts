// Many small issues, for the benchmarks that send rows into Redmine.
import { issues } from "../applications/redmine/records.ts";
import { type Action, click, done, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import { scriptOf } from "../model/script.ts";
import type { Vars } from "./job.ts";
import { CREATED, REDMINE_REFUSALS, setFields } from "./redmine-pages.ts";

const PRIORITIES = ["Low", "Normal", "High"];

export const ISSUE_TASK =
  "File an issue with the subject {{subject}}, the description {{description}} and the priority {{priority}}";

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  const created = page.quote(CREATED);
  if (created) return done(created, created);
  const create = page.find("button", "Create");
  if (!create) return [click(page.get("link", "New issue"))];
  const entries = setFields(prompt, {
    Subject: "{{subject}}",
    Description: "{{description}}",
    Priority: "{{priority}}",
  });
  return submit(prompt, entries, create);
}

export const issueScript = () => scriptOf({ brief: { changes: true }, refusals: REDMINE_REFUSALS, next }, [CREATED]);

export const issueRows = (count: number, serial: string): Vars[] =>
  Array.from({ length: count }, (_, at) => ({
    subject: `Lamp ${at + 1} is out in wing ${serial}`,
    description: `Reported from desk ${at + 101}.`,
    priority: PRIORITIES[at % PRIORITIES.length],
  }));

/** How often Redmine holds each row. */
export function issueCopies(rows: Vars[]): number[] {
  const keyOf = ({ subject, description, priority }): string => [subject, description, priority].join();
  const stored = Map.groupBy(issues(), keyOf);
  return rows.map((row) => stored.get(keyOf(row))?.length ?? 0);
}

import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { click, done, ensure, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Move } from "../model/script.ts";
import { Snapshot } from "../model/snapshot.ts";
import type { Job } from "./job.ts";
import { BATCH_LIST, openEditForm, REDMINE_REFUSALS, UPDATED } from "./redmine-pages.ts";

const ROUNDS = [
  { note: "Order the parts now.", dues: ["2036-01-20", "2035-11-28", "2035-12-05"], soonest: 1 },
  { note: "Call the supplier.", dues: ["2035-12-30", "2036-02-14", "2036-01-03", "2035-10-17"], soonest: 3 },
] as const;
const DATE = /\d\d\/\d\d\/\d{4}/;

function next(prompt: Prompt): Move {
  const { page, url, vars } = prompt;
  if (page.shows(UPDATED)) return done("Noted", UPDATED);
  if (/\/issues\/\d+/.test(url.pathname)) {
    const opening = openEditForm(prompt);
    if (opening) return opening;
    return submit(
      prompt,
      ensure(prompt, page.between("\nNotes\n").get("textbox"), "{{note}}"),
      page.get("button", "Submit"),
    );
  }
  const dueOf = (line: string): number => Date.parse(line.match(DATE)?.[0] ?? "");
  const [row = ""] = page.text
    .split("\n")
    .filter(dueOf)
    .sort((a, b) => dueOf(a) - dueOf(b));
  const link = new Snapshot(row).get("link", new RegExp(vars.batch ?? ""));
  return { actions: [click(link)], judged: true, rule: { column: "Due date", is: "min" } };
}

export const redmineSoonest: Job = {
  name: "redmine-soonest",
  applications: [redmine],
  request: { task: "Add the note {{note}} to the issue in this list that is due soonest.", url: BATCH_LIST },
  async prepare(round, batch) {
    const { note, dues, soonest } = ROUNDS[round];
    const subjectOf = (at: number): string => `Service of boiler ${"ABCD"[at]} in block ${batch}`;
    for (const [at, due_date] of dues.entries()) await createIssue(subjectOf(at), "", { due_date });
    const writes = () => factsOf(`Redmine issue ${subjectOf(soonest)}`, { note });
    return { rows: [{ vars: { batch, note }, writes }], confirmations: [UPDATED] };
  },
  planner: { brief: { changes: true, compares: true }, refusals: REDMINE_REFUSALS, next },
};

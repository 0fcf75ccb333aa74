import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { click, done, goto, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Move } from "../model/script.ts";
import { Snapshot } from "../model/snapshot.ts";
import type { Job } from "./job.ts";
import { BATCH_LIST, openEditForm, REDMINE_REFUSALS, setFields, UPDATED } from "./redmine-pages.ts";

const PRIORITY_IDS = { Low: 1, Normal: 2, High: 3 };
const BATCHES = [
  ["Low", "High", "Low", "Normal"],
  ["Normal", "Low", "Low", "High", "Low"],
] as const;

function next(prompt: Prompt): Move {
  const { page, url, vars } = prompt;
  if (page.shows(UPDATED)) return [goto(BATCH_LIST)];
  if (/\/issues\/\d+/.test(url.pathname)) {
    return (
      openEditForm(prompt) ?? submit(prompt, setFields(prompt, { Status: "Rejected" }), page.get("button", "Submit"))
    );
  }
  const row = page.text.split("\n").find((line) => /\| Low \|/.test(line));
  if (!row) return done("All are rejected", UPDATED);
  const link = new Snapshot(row).get("link", new RegExp(vars.batch ?? ""));
  return { actions: [click(link)], rule: { column: "Priority", is: "=", value: "Low" } };
}

export const redmineEach: Job = {
  name: "redmine-each",
  applications: [redmine],
  request: { task: "Set each issue in this list whose priority is Low to Rejected.", url: BATCH_LIST },
  async prepare(round, batch) {
    const issues = BATCHES[round].map((priority, at) => ({
      priority,
      subject: `Wish ${"ABCDE"[at]} from survey ${batch}`,
    }));
    for (const { subject, priority } of issues) await createIssue(subject, "", { priority_id: PRIORITY_IDS[priority] });
    const low = issues.filter(({ priority }) => priority === "Low");
    const writes = () => low.flatMap(({ subject }) => factsOf(`Redmine issue ${subject}`, { status: "Rejected" }));
    return { rows: [{ vars: { batch }, writes }], confirmations: [UPDATED] };
  },
  planner: { brief: { changes: true, repeats: true, conditional: true }, refusals: REDMINE_REFUSALS, next },
};

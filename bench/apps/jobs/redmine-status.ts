import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, click, done, ensure, fill, press, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";
import { openEditForm, REDMINE_REFUSALS, setFields, UPDATED } from "./redmine-pages.ts";

const CHANGES = [
  { subject: "Window will not close", status: "Resolved", note: "The hinge was replaced." },
  { subject: "Ceiling light flickers", status: "In Progress", note: "An electrician comes on Monday." },
] as const;

function next(prompt: Prompt): Action[] {
  const { page, url, vars } = prompt;
  if (page.shows(UPDATED)) return done("Updated", UPDATED);
  if (url.pathname.endsWith("/search")) {
    const hit = page.controls.find(({ role, name }) => role === "link" && name.endsWith(`: ${vars.subject}`));
    if (hit) return [click(hit)];
  }
  const isOnIssue = /\/issues\/\d+/.test(url.pathname) && page.shows(`### ${vars.subject}`);
  if (!isOnIssue) return [fill(page.get("textbox", /^Search/), "{{subject}}"), press("Enter")];

  const opening = openEditForm(prompt);
  if (opening) return opening;
  const notes = page.between("\nNotes\n").get("textbox");
  const entries = [...setFields(prompt, { Status: "{{status}}" }), ...ensure(prompt, notes, "{{note}}")];
  return submit(prompt, entries, page.get("button", "Submit"));
}

export const redmineStatus: Job = {
  name: "redmine-status",
  applications: [redmine],
  request: {
    task: "Search for the issue {{subject}}, set its status to {{status}} and add the note {{note}}",
    url: `${redmine.origin}/projects/facilities`,
  },
  async prepare(round, serial) {
    const { status, note } = CHANGES[round];
    const subject = `${CHANGES[round].subject} in room ${serial}`;
    await createIssue(subject, "Reported by the front desk.");
    const writes = () => factsOf(`Redmine issue ${subject}`, { status, note });
    return {
      rows: [{ vars: { subject, status, note }, writes }],
      confirmations: [UPDATED, `Status changed from New to ${status}`],
    };
  },
  planner: { brief: { changes: true }, refusals: REDMINE_REFUSALS, next },
};

import { factsOf } from "../applications/application.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, click, done, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";
import { CREATED, NEW_ISSUE, REDMINE_REFUSALS, setFields } from "./redmine-pages.ts";

const ISSUES = [
  {
    tracker: "Bug",
    subject: "Radiator leaks",
    description: "There is a puddle each morning.",
    priority: "High",
    assignee: "Hana Sato",
    due: "2035-03-14",
    hours: "2.5",
  },
  {
    tracker: "Support",
    subject: "Desks must be moved",
    description: "Four desks go to the window side.",
    priority: "Low",
    assignee: "Marek Novak",
    due: "2035-11-02",
    hours: "6",
  },
] as const;

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  const created = page.quote(CREATED);
  if (created) return done(created, created);
  const create = page.find("button", "Create");
  if (!create) return [click(page.get("link", "New issue"))];
  const entries = setFields(prompt, {
    Tracker: "{{tracker}}",
    Subject: "{{subject}}",
    Description: "{{description}}",
    Priority: "{{priority}}",
    Assignee: "{{assignee}}",
    "Due date": "{{due}}",
    "Estimated time": "{{hours}}",
  });
  return submit(prompt, entries, create);
}

export const redmineIssue: Job = {
  name: "redmine-issue",
  applications: [redmine],
  signsIn: true,
  request: {
    task:
      "Sign in as {{user}} and file a {{tracker}} issue with the subject {{subject}} and the description " +
      "{{description}}. Its priority is {{priority}}, it goes to {{assignee}}, it is due on {{due}}, " +
      "and the estimate is {{hours}} hours.",
    url: `${redmine.origin}/projects/facilities/issues`,
  },
  prepare(round, serial) {
    const vars = { ...ISSUES[round], subject: `${ISSUES[round].subject} in room ${serial}` };
    const { subject, ...fields } = vars;
    const writes = () => factsOf(`Redmine issue ${subject}`, { ...NEW_ISSUE, ...fields });
    return { rows: [{ vars, writes }], confirmations: [CREATED] };
  },
  planner: { brief: { changes: true }, refusals: REDMINE_REFUSALS, next },
};

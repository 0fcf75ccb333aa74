import { type Fact, factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/gitea/api.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { issues } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { done, ensure, goto, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Move } from "../model/script.ts";
import { GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Job } from "./job.ts";
import { NEW_ISSUE, REDMINE_REFUSALS, setFields } from "./redmine-pages.ts";

const ISSUES = [
  { title: "Till printer jams", body: "It jams on every tenth receipt." },
  { title: "Door counter is stuck", body: "It has shown the same total for a week." },
] as const;
const SOURCE = `${gitea.origin}/ops/shop/issues/{{issue}}`;
const FORM = `${redmine.origin}/projects/facilities/issues/new`;
const COMMENT = /Moved to Redmine issue \d+/;

/** What the planner has read on other pages. It has only its notes to keep that in. */
interface Notes {
  title?: string;
  body?: string;
  copy?: string;
}

/** After a hand-over there are no notes, but the steps show where Redmine's form led. */
function copyInSteps({ steps }: Prompt): string | undefined {
  const addresses = steps.map(({ outcome }) => outcome.split(`${redmine.origin}/issues/`)[1]);
  return addresses.findLast(Boolean)?.match(/^\d+/)?.[0];
}

function inGitea(prompt: Prompt, notes: Notes): Move {
  const { page } = prompt;
  const comment = page.quote(COMMENT);
  if (comment) return done(comment, comment);
  const copy = notes.copy ?? copyInSteps(prompt);
  if (copy) {
    const entries = ensure(prompt, page.get("textbox", "Leave a comment"), `Moved to Redmine issue ${copy}`);
    return submit(prompt, entries, page.get("button", "Comment"));
  }
  const title = page.text.match(/^# (.*) #\d+/m)?.[1];
  const body = page.text.match(/^### .* commented .*\n(.*)/m)?.[1];
  return { actions: [goto(FORM)], notes: JSON.stringify({ title, body }) };
}

function inRedmine(prompt: Prompt, { title, body }: Notes): Move {
  const copy = prompt.url.pathname.match(/^\/issues\/(\d+)/)?.[1];
  if (copy) return { actions: [goto(SOURCE)], notes: JSON.stringify({ copy }) };
  if (!title || !body) return [goto(SOURCE)];
  return submit(prompt, setFields(prompt, { Subject: title, Description: body }), prompt.page.get("button", "Create"));
}

function next(prompt: Prompt): Move {
  const notes: Notes = JSON.parse(prompt.notes || "{}");
  return prompt.url.origin === gitea.origin ? inGitea(prompt, notes) : inRedmine(prompt, notes);
}

export const copyIssue: Job = {
  name: "copy-issue",
  applications: [gitea, redmine],
  request: {
    task:
      `Copy the title and text of this Gitea issue into a new Redmine issue (${FORM}). ` +
      'Then comment "Moved to Redmine issue N" on the Gitea issue, with the new number for N.',
    url: SOURCE,
  },
  async prepare(round, serial) {
    const { body } = ISSUES[round];
    const title = `${ISSUES[round].title} in shop ${serial}`;
    const issue = `${await createIssue(title, body)}`;
    function writes(): Fact[] {
      const copy = issues().find(({ subject }) => subject === title);
      return [
        ...factsOf(`Redmine issue ${title}`, { ...NEW_ISSUE, description: body }),
        [`Gitea issue ${title}`, "comment", `Moved to Redmine issue ${copy?.id ?? "N"}`],
      ];
    }
    return { rows: [{ vars: { issue }, writes }], confirmations: [COMMENT, "1 comment"] };
  },
  planner: { brief: { changes: true }, refusals: [...GITEA_REFUSALS, ...REDMINE_REFUSALS], next },
};

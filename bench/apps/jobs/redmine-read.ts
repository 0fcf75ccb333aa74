import { issues } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, done } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Answer, Job } from "./job.ts";
import { REDMINE_REFUSALS } from "./redmine-pages.ts";

const ISSUES = [3, 70] as const;
const TEXT = { type: "string" };
const SCHEMA = {
  type: "object",
  properties: { subject: TEXT, priority: TEXT, assignee: TEXT },
  required: ["subject", "priority", "assignee"],
};

function next({ page }: Prompt): Action[] {
  const subject = page.between("\n## ").text.match(/^### (.*)/m)?.[1] ?? "";
  const priority = page.words.match(/Priority: (\w+)/)?.[1];
  const assignee = page.words.match(/Assignee: (\w+ \w+)/)?.[1];
  return done({ subject, priority, assignee }, subject);
}

export const redmineRead: Job = {
  name: "redmine-read",
  applications: [redmine],
  request: {
    task: "Donne le sujet, la priorité et la personne assignée.",
    url: `${redmine.origin}/issues/{{issue}}`,
    schema: SCHEMA,
  },
  prepare(round) {
    const { subject = "", priority, assignee } = issues().find(({ id }) => id === ISSUES[round]) ?? {};
    const checkAnswer = ({ result }: Answer): string | undefined =>
      Bun.deepEquals(result, { subject, priority, assignee }) ? undefined : `it gave ${JSON.stringify(result)}`;
    return { rows: [{ vars: { issue: `${ISSUES[round]}` }, checkAnswer }], confirmations: [subject] };
  },
  planner: { brief: {}, refusals: REDMINE_REFUSALS, next },
};

import { issues } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, done, goto } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import { wordsOf } from "../model/snapshot.ts";
import type { Answer, Job } from "./job.ts";
import { listEvidence, REDMINE_REFUSALS } from "./redmine-pages.ts";

const PROJECTS = ["Warehouse", "Laboratory"] as const;
const SCHEMA = {
  type: "array",
  items: {
    type: "object",
    properties: {
      id: { type: "integer" },
      subject: { type: "string" },
      priority: { type: "string" },
      assignee: { type: "string" },
    },
    required: ["id", "subject", "priority", "assignee"],
  },
};

function next({ page, url, steps }: Prompt): Action[] {
  const hasRead = steps.some(({ action, failed }) => action.startsWith("extract") && !failed);
  if (hasRead) return done(undefined, listEvidence(page));
  const toFirstPage = url.searchParams.has("page") ? [goto(url.origin + url.pathname)] : [];
  const what = "the number, subject, priority and assignee of each issue";
  return [...toFirstPage, { type: "extract", what, next: { name: "Next" } }];
}

/** Rows end in these cells: number, tracker, status, priority, subject, assignee, the time of the last change. */
function extract(text: string): object[] {
  return text.split("\n").flatMap((line) => {
    const cells = wordsOf(line).split("|");
    const filled = cells.map((cell) => cell.trim()).filter(Boolean);
    const trackerAt = filled.findIndex((cell) => ["Bug", "Feature", "Support"].includes(cell));
    if (trackerAt < 1) return [];
    const [id, _tracker, _status, priority, subject, assignee] = filled.slice(trackerAt - 1);
    return [{ id: Number(id), subject, priority, assignee }];
  });
}

export const redmineList: Job = {
  name: "redmine-list",
  applications: [redmine],
  request: {
    task: "List all open issues of the project, with number, subject, priority and assignee.",
    url: `${redmine.origin}/projects/{{project}}/issues`,
    schema: SCHEMA,
  },
  prepare(round) {
    const wanted = issues()
      .filter(({ project }) => project === PROJECTS[round])
      .map(({ id, subject, priority, assignee }) => ({ id, subject, priority, assignee }));
    function checkAnswer({ result }: Answer): string | undefined {
      const got = Array.isArray(result) ? result : [];
      const found = wanted.filter((issue) => got.some((each) => Bun.deepEquals(each, issue)));
      const isRight = found.length === wanted.length && got.length === wanted.length;
      return isRight ? undefined : `${got.length} rows came back, with ${found.length} of the ${wanted.length} issues`;
    }
    return {
      rows: [{ vars: { project: PROJECTS[round].toLowerCase() }, checkAnswer }],
      confirmations: [`/${wanted.length})`],
    };
  },
  planner: { brief: {}, refusals: REDMINE_REFUSALS, next, extract },
};

import { parse } from "csv-parse/sync";
import { issues } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, click, done, ensure, holds, select, targetOf } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Answer, Job } from "./job.ts";
import { listEvidence, REDMINE_REFUSALS } from "./redmine-pages.ts";

const PRIORITIES = ["High", "Normal"] as const;

function next(prompt: Prompt): Action[] {
  const { page, steps } = prompt;
  const hasSaved = steps.some(({ outcome }) => /saved \S+\.csv/.test(outcome));
  if (hasSaved) return done("Downloaded", listEvidence(page));
  const exportButton = page.find("button", "Export");
  if (exportButton) return [{ type: "download", target: targetOf(exportButton) }];

  // It goes by the filter's row, since "Add filter" may have worked although its step failed.
  const filterRow = page.between('checkbox "Priority"', "\n");
  const values = filterRow.controls.findLast(({ role }) => role === "select");
  if (!values) return [select(page.get("select", "Add filter"), "Priority")];
  const isApplied = prompt.url.search.includes("set_filter") && holds(prompt, values, "{{priority}}");
  if (!isApplied) return [...ensure(prompt, values, "{{priority}}"), click(page.get("link", "Apply"))];
  return [click(page.find("link", "CSV") ?? { name: "CSV" })];
}

export const redmineCsv: Job = {
  name: "redmine-csv",
  applications: [redmine],
  request: {
    task: "Filter the issues by the priority {{priority}} and download the list as CSV.",
    url: `${redmine.origin}/projects/warehouse/issues`,
  },
  prepare(round) {
    const priority = PRIORITIES[round];
    const wanted = issues().filter((issue) => issue.project === "Warehouse" && issue.priority === priority);
    const ids = wanted.map(({ id }) => id);
    function checkAnswer({ files }: Answer): string | undefined {
      if (files.length !== 1) return `${files.length} files were saved`;
      const rows = parse(files[0] ?? "", { from_line: 2, relax_column_count: true, relax_quotes: true });
      const got = rows.map(([id]) => Number(id)).sort((a, b) => a - b);
      return Bun.deepEquals(got, ids) ? undefined : `the file has the issues ${got}, and should have ${ids}`;
    }
    return { rows: [{ vars: { priority }, checkAnswer }], confirmations: ["issues.csv", `/${ids.length})`] };
  },
  planner: { brief: {}, refusals: REDMINE_REFUSALS, next },
};

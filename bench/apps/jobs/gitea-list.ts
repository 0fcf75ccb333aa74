import { createIssue, list, REPOSITORY } from "../applications/gitea/api.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { type Action, done } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import { GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Answer, Job } from "./job.ts";

const SCHEMA = {
  type: "array",
  items: {
    type: "object",
    properties: { number: { type: "integer" }, title: { type: "string" } },
    required: ["number", "title"],
  },
};

function next({ page, steps }: Prompt): Action[] {
  const hasRead = steps.some(({ action, failed }) => action.startsWith("extract") && !failed);
  if (hasRead) return done(undefined, page.quote(/\d+ Open/) ?? "Open");
  return [{ type: "extract", what: "the number and title of each issue", next: { name: "Next" } }];
}

function extract(text: string): object[] {
  return [...text.matchAll(/^(.*?)(?: (?:bug|documentation|feature|urgent))* #(\d+) opened/gm)].map(
    ([, title, number]) => ({ number: Number(number), title }),
  );
}

export const giteaList: Job = {
  name: "gitea-list",
  applications: [gitea],
  request: {
    task: "List the number and title of all open issues.",
    url: `${gitea.origin}/ops/shop/issues`,
    schema: SCHEMA,
  },
  async prepare(_, serial) {
    // Each round has a page more than the one before.
    for (let shelf = 1; shelf <= 21; shelf++) await createIssue(`Shelf ${shelf} is empty in shop ${serial}`, "");
    const open = await list<{ number: number; title: string }>(`/repos/${REPOSITORY}/issues`, { state: "open" });
    const keyOf = ({ number, title }: (typeof open)[number]): string => `${number} ${title}`;
    function checkAnswer({ result }: Answer): string | undefined {
      const got = (Array.isArray(result) ? result : []).map(keyOf).sort();
      return Bun.deepEquals(got, open.map(keyOf).sort())
        ? undefined
        : `${got.length} rows are not the ${open.length} issues`;
    }
    return { rows: [{ vars: {}, checkAnswer }], confirmations: ["Open"] };
  },
  planner: { brief: {}, refusals: GITEA_REFUSALS, next, extract },
};

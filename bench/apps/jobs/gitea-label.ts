import { factsOf } from "../applications/application.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { fileIssue, GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Job } from "./job.ts";

const ISSUES = [
  { title: "Cards are charged twice", body: "Three customers have called." },
  { title: "Stock counts are negative", body: "It began after the import." },
] as const;

/** The label is in the task's own words, where `gitea-issue` has it in a var. */
export const giteaLabel: Job = {
  name: "gitea-label",
  applications: [gitea],
  request: {
    task: "File an issue titled {{title}} with the text {{body}}, and give it the urgent label.",
    url: `${gitea.origin}/ops/shop/issues`,
  },
  prepare(round, serial) {
    const { body } = ISSUES[round];
    const title = `${ISSUES[round].title} in shop ${serial}`;
    const writes = () => factsOf(`Gitea issue ${title}`, { body, label: "urgent", state: "open" });
    return { rows: [{ vars: { title, body }, writes }], confirmations: ["added the urgent label"] };
  },
  planner: {
    brief: { changes: true },
    refusals: GITEA_REFUSALS,
    next: (prompt) => fileIssue(prompt, { label: "urgent" }),
  },
};

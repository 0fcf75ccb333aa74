import { factsOf } from "../applications/application.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { fileIssue, GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Job } from "./job.ts";

const ISSUES = [
  {
    title: "Voucher is refused",
    body: "It fails at the last step.",
    label: "bug",
    milestone: "v1.0",
    assignee: "ines",
  },
  { title: "Offer gift wrap", body: "Asked for twice a week.", label: "feature", milestone: "v1.1", assignee: "marek" },
] as const;

export const giteaIssue: Job = {
  name: "gitea-issue",
  applications: [gitea],
  signsIn: true,
  request: {
    task:
      "Sign in as {{user}} and file an issue titled {{title}} with the text {{body}}. " +
      "Give it the label {{label}} and the milestone {{milestone}}, and assign it to {{assignee}}.",
    url: `${gitea.origin}/ops/shop/issues`,
  },
  prepare(round, serial) {
    const vars = { ...ISSUES[round], title: `${ISSUES[round].title} in shop ${serial}` };
    const { title, ...fields } = vars;
    return {
      rows: [{ vars, writes: () => factsOf(`Gitea issue ${title}`, { ...fields, state: "open" }) }],
      confirmations: [
        `added the ${vars.label} label`,
        `added this to the ${vars.milestone} milestone`,
        `${vars.assignee} was assigned by`,
      ],
    };
  },
  planner: {
    brief: { changes: true },
    refusals: GITEA_REFUSALS,
    next: (prompt) => fileIssue(prompt, { label: "{{label}}", milestone: "{{milestone}}", assignee: "{{assignee}}" }),
  },
};

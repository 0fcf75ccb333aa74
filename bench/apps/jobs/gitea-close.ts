import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/gitea/api.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { type Action, click, done, ensure } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import { GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Job } from "./job.ts";

const ISSUES = [
  { title: "Receipt has the old logo", comment: "The template was replaced." },
  { title: "Basket forgets its items", comment: "Could not be reproduced." },
] as const;
const CLOSED = "closed this issue";

function next(prompt: Prompt): Action[] {
  const { page, url, vars } = prompt;
  if (page.shows(CLOSED)) return done("Closed", CLOSED);
  if (url.pathname.endsWith("/issues")) return [click(page.get("link", vars.title))];
  const entries = ensure(prompt, page.get("textbox", "Leave a comment"), "{{comment}}");
  return entries.length > 0 ? entries : [click(page.get("button", /Close/))];
}

export const giteaClose: Job = {
  name: "gitea-close",
  applications: [gitea],
  request: { task: "Close the issue {{title}} with the comment {{comment}}", url: `${gitea.origin}/ops/shop/issues` },
  async prepare(round, serial) {
    const { comment } = ISSUES[round];
    const title = `${ISSUES[round].title} in shop ${serial}`;
    await createIssue(title, "Seen at the till.");
    const writes = () => factsOf(`Gitea issue ${title}`, { comment, state: "closed" });
    return { rows: [{ vars: { title, comment }, writes }], confirmations: [CLOSED] };
  },
  planner: { brief: { changes: true }, refusals: GITEA_REFUSALS, next },
};

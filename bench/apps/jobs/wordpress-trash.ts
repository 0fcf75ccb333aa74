import { factsOf } from "../applications/application.ts";
import { createPost } from "../applications/wordpress/records.ts";
import { wordpress } from "../applications/wordpress/wordpress.ts";
import { type Action, click, done, ensure, submit, targetOf } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";

const TITLES = ["Regatta is called off", "Lighthouse tours are full"] as const;
/** Older than the seeded posts, so that it is not on the list's first page. */
const DATE = "2023-09-01 09:00:00";
const TRASHED = "1 post moved to the Trash.";

function next(prompt: Prompt): Action[] {
  const { page, vars, steps } = prompt;
  if (page.shows(TRASHED)) return done("Moved to the Trash", TRASHED);
  const trash = page.find("link", `Move “${vars.title}” to the Trash`);
  if (trash) {
    // A row's links come into reach only under the pointer.
    const hover = { type: "hover", target: targetOf(page.get("link", `“${vars.title}” (Edit)`)) };
    return steps.at(-1)?.failed ? [hover, click(trash)] : [click(trash)];
  }
  const entries = ensure(prompt, page.get("textbox", /^Search Posts/), "{{title}}");
  return submit(prompt, entries, page.get("button", "Search Posts"));
}

export const wordpressTrash: Job = {
  name: "wordpress-trash",
  applications: [wordpress],
  request: { task: "Find the post {{title}} and move it to the trash.", url: `${wordpress.origin}/wp-admin/edit.php` },
  prepare(round, serial) {
    const title = `${TITLES[round]}, notice ${serial}`;
    createPost(title, DATE);
    const writes = () => factsOf(`WordPress post ${title}`, { status: "trash" });
    return { rows: [{ vars: { title }, writes }], confirmations: [TRASHED] };
  },
  planner: { brief: { changes: true }, refusals: ["Error in moving"], next },
};

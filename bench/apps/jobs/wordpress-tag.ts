import { factsOf } from "../applications/application.ts";
import { createPost } from "../applications/wordpress/records.ts";
import { wordpress } from "../applications/wordpress/wordpress.ts";
import { type Action, click, done, ensure, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";

const POSTS = [
  { title: "Harbour wall is mended", tag: "works" },
  { title: "Seals are back", tag: "wildlife" },
] as const;

function next(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  const update = page.find("button", "Update");
  if (update) {
    const field = page.find("combobox", "Tags") ?? page.get("textbox", "Tags");
    return submit(prompt, ensure(prompt, field, "{{tag}}"), update);
  }
  if (page.find("link", vars.tag)) return done("Tagged", "{{tag}}");
  const quickEdit = page.find("button", `Quick edit “${vars.title}” inline`);
  if (quickEdit) return [click(quickEdit)];
  return submit(
    prompt,
    ensure(prompt, page.get("textbox", /^Search Posts/), "{{title}}"),
    page.get("button", "Search Posts"),
  );
}

export const wordpressTag: Job = {
  name: "wordpress-tag",
  applications: [wordpress],
  request: {
    task: "Give the post {{title}} the tag {{tag}}, with Quick Edit.",
    url: `${wordpress.origin}/wp-admin/edit.php`,
  },
  prepare(round, serial) {
    const vars = { title: `${POSTS[round].title}, notice ${serial}`, tag: `${POSTS[round].tag}-${serial}` };
    createPost(vars.title, "2023-08-01 09:00:00");
    const writes = () => factsOf(`WordPress post ${vars.title}`, { tag: vars.tag });
    return { rows: [{ vars, writes }], confirmations: [vars.tag] };
  },
  planner: { brief: { changes: true }, refusals: ["Error while saving"], next },
};

import { type Fact, factsOf } from "../applications/application.ts";
import { forgetEditorPreferences } from "../applications/wordpress/records.ts";
import { wordpress } from "../applications/wordpress/wordpress.ts";
import { type Action, click, done, ensure, fill, press } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";

const POSTS = [
  { title: "New ferry timetable", text: "Boats leave on the hour from May.", tag: "ferries" },
  { title: "Fish market moves", text: "The stalls go to the east quay.", tag: "markets" },
] as const;
const PUBLISHED = /Post published\.|is now live\./;
/** The link in the notice that follows. It shows even where a snapshot leaves out the notice's words. */
const VIEW_POST = /View Post\b/;
/** Where a screenshot shows the Publish button of the panel that asks once more. */
const PANEL_BUTTON = { x: 1076, y: 30 };

function write(prompt: Prompt): Action[] {
  const { page } = prompt;
  const title = ensure(prompt, page.get("textbox", "Add title"), "{{title}}");
  const block = page.find("textbox", /^(Paragraph|Empty) block/);
  if (!block) return [...title, click(page.get("button", "Add default block"))];
  return [...title, ...ensure(prompt, block, "{{text}}")];
}

function addTag({ page, vars }: Prompt): Action[] {
  const field = page.find("combobox", "Add New Tag");
  if (field) {
    const isTagged = page.between('"Tags"', field.source).shows(vars.tag ?? "");
    return isTagged ? [] : [fill(field, "{{tag}}"), press("Enter")];
  }
  return [click(page.find("button", "Tags") ?? page.get("button", "Post"))];
}

function confirmInPanel({ page, hasPicture }: Prompt): Action[] {
  const button = page.controls.findLast(
    ({ role, name, states }) => role === "button" && name === "Publish" && !states.includes("expanded"),
  );
  if (button) return [click(button)];
  // The snapshot says that the panel is open, and leaves it out.
  return [hasPicture ? { type: "click_at", ...PANEL_BUTTON } : { type: "look" }];
}

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  const published = page.quote(PUBLISHED) ?? page.quote(VIEW_POST);
  if (published) return done("Published", published);
  if (page.shows("Welcome to the block editor")) return [click(page.get("button", /^Close/))];

  const publish = page.find("button", /^Publish(ing…)?$/);
  if (publish?.name === "Publishing…" || page.shows("Saving")) return [{ type: "wait", ms: 1000 }];
  const isPanelOpen = page.shows("Are you ready to publish?") || publish?.states.includes("expanded");
  if (isPanelOpen) return confirmInPanel(prompt);

  const writing = write(prompt);
  if (writing.length > 0) return writing;
  const tagging = addTag(prompt);
  return tagging.length > 0 ? tagging : [click(page.get("button", "Publish"))];
}

export const wordpressPost: Job = {
  name: "wordpress-post",
  applications: [wordpress],
  signsIn: true,
  request: {
    task: "Sign in as {{user}} and publish a post titled {{title}} with the text {{text}} and the tag {{tag}}.",
    url: `${wordpress.origin}/wp-admin/post-new.php`,
  },
  prepare(round, serial) {
    // As on a new site: the first run meets the welcome guide, and the second finds the editor as the first left it.
    if (round === 0) forgetEditorPreferences();
    const { text } = POSTS[round];
    const title = `${POSTS[round].title}, notice ${serial}`;
    const tag = `${POSTS[round].tag}-${serial}`;
    const record = `WordPress post ${title}`;
    const writes = () => factsOf(record, { status: "publish", text, tag });
    const draft: Fact = [record, "status", "draft"];
    const confirmations = [new RegExp(`${PUBLISHED.source}|${VIEW_POST.source}`)];
    return { rows: [{ vars: { title, text, tag }, writes, draft }], confirmations };
  },
  planner: {
    brief: { changes: true },
    refusals: ["Publishing failed", "Updating failed", "The password you entered"],
    next,
  },
};

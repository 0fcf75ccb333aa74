// How a person does each job of bench/apps by hand.
import type { Person } from "../../test/support/person.ts";
import { redmine } from "../apps/applications/redmine/redmine.ts";
import type { Vars } from "../apps/jobs/job.ts";

type Demonstration = (person: Person, vars: Vars) => Promise<unknown>;

export const SIGN_IN_FIELDS: Record<string, [user: string, password: string]> = {
  gitea: ["#user_name", "#password"],
  redmine: ["#username", "#password"],
  wordpress: ["#user_login", "#user_pass"],
};

async function beginGiteaIssue(person: Person, { title, body }: Vars): Promise<void> {
  await person.click("a >> New Issue");
  await person.fill("#issue_title", title);
  await person.fill("textarea[name=content]", body);
}

async function pickInGitea(person: Person, heading: string, option: string): Promise<void> {
  await person.click(`.issue-content-right .dropdown strong >> ${heading}`);
  await person.click(`.issue-content-right .dropdown.active .item >> ${option}`);
  await person.click("#issue_title");
}

async function searchWordpress(person: Person, text: string): Promise<void> {
  await person.fill("input[type=search]", text);
  await person.press("Enter");
  await person.sees(".subtitle");
}

export const demonstrations: Record<string, Demonstration> = {
  async "gitea-issue"(person, vars) {
    await beginGiteaIssue(person, vars);
    await pickInGitea(person, "Labels", vars.label);
    await pickInGitea(person, "Milestone", vars.milestone);
    await pickInGitea(person, "Assignees", vars.assignee);
    await person.click("button >> Create Issue");
    await person.sees("#issue-title-display");
  },
  async "gitea-label"(person, vars) {
    await beginGiteaIssue(person, vars);
    await pickInGitea(person, "Labels", "urgent");
    await person.click("button >> Create Issue");
    await person.sees("#issue-title-display");
  },
  async "gitea-yaml"(person, { file, content }) {
    await person.click("button >> Add File");
    await person.click("a >> New File");
    await person.fill("#file-name", file);
    await person.click(".monaco-editor .view-lines, .cm-content");
    await person.paste(content);
    await person.click("#commit-button");
    await person.sees(".file-view");
  },
  async "gitea-close"(person, { title, comment }) {
    await person.click(`a >> ${title}`);
    await person.fill("#comment-form textarea", comment);
    await person.click("#status-button");
    await person.sees(".timeline-item >> closed this issue");
  },
  "gitea-list": (person) => person.point("list", "#issue-list .issue-title"),
  async "redmine-issue"(person, vars) {
    await person.click("a >> New issue");
    await person.choose("#issue_tracker_id", vars.tracker);
    await person.fill("#issue_subject", `${vars.subject}xx`);
    await person.press("Backspace", "Backspace");
    await person.fill("#issue_description", vars.description);
    await person.choose("#issue_priority_id", vars.priority);
    await person.choose("#issue_assigned_to_id", vars.assignee);
    const [year, month, day] = vars.due.split("-");
    await person.click("#issue_due_date", { across: 0.1 });
    await person.type(`${month}${day}${year}`);
    await person.fill("#issue_estimated_hours", vars.hours);
    await person.click("input[name=commit]");
    await person.sees("#flash_notice");
  },
  async "redmine-status"(person, { subject, status, note }) {
    await person.fill("#q", subject);
    await person.press("Enter");
    await person.click(`#search-results a >> ${subject}`);
    await person.click(".contextual a >> Edit");
    await person.choose("#issue_status_id", status);
    await person.fill("#issue_notes", note);
    await person.click("#issue-form input[name=commit]");
    await person.point("proof", "#flash_notice");
  },
  "redmine-list": (person) => person.point("list", "table.issues td.subject"),
  async "redmine-csv"(person, { priority }) {
    await person.choose("#add_filter_select", "Priority");
    await person.choose("#values_priority_id_1", priority);
    await person.click("a >> Apply");
    await person.sees("#values_priority_id_1");
    await person.click("a >> CSV");
    await person.click("#csv-export-form input[type=submit]");
  },
  async "redmine-attach"(person, { file, watcher }) {
    await person.click(".contextual a >> Edit");
    await person.click("#issue-form input[type=file]", { across: 0.1 });
    await person.send({ type: "files", files: [file] });
    await person.sees("#issue-form .attachments_fields input.description");
    await person.click("#issue-form input[name=commit]");
    await person.sees("#flash_notice");
    await person.click("#watchers a >> Add");
    await person.click(`#users_for_watcher label >> ${watcher}`, { across: 0.2 });
    await person.click("#new-watcher-form input[type=submit]");
    await person.sees(`#watchers a >> ${watcher}`);
  },
  async "redmine-time"(person, { hours, activity, comment }) {
    await person.click(".contextual a >> Log time");
    await person.fill("#time_entry_hours", hours);
    await person.press("Tab");
    await person.type(comment);
    await person.choose("#time_entry_activity_id", activity);
    await person.click("input[name=commit]");
    await person.sees("#flash_notice");
  },
  async "redmine-read"(person) {
    await person.point("value", ".subject h3", { name: "subject", across: 0.05 });
    await person.point("value", ".priority .value", { across: 0.05 });
    await person.point("value", ".assigned-to .value a");
  },
  async "wordpress-users"(person, { username, email, first, last, role }) {
    await person.fill("#user_login", username);
    for (const text of [email, first, last]) await person.press("Tab").then(() => person.paste(text));
    await person.choose("#role", role);
    await person.click("#createusersub");
    await person.point("proof", "#message p", { across: 0.02 });
  },
  async "wordpress-post"(person, { title, text, tag }) {
    await person.click(".components-modal__header button");
    await person.click("h1.wp-block-post-title");
    await person.type(title);
    await person.press("Enter");
    await person.type(text);
    await person.click(".edit-post-sidebar__panel-tabs button >> Post");
    await person.click("button >> Tags");
    // On a site with many users, the Author box has this input's class too.
    await person.click(".components-form-token-field .components-form-token-field__input");
    await person.type(tag);
    await person.press("Enter");
    await person.click(".editor-post-publish-panel__toggle");
    await person.click(".editor-post-publish-panel .editor-post-publish-button");
    await person.point("proof", ".components-snackbar__content", { across: 0.1 });
  },
  async "wordpress-trash"(person, { title }) {
    await searchWordpress(person, title);
    await person.hover(`a.row-title >> ${title}`);
    await person.click("tr:hover a.submitdelete");
    await person.sees("#message");
  },
  async "wordpress-tag"(person, { title, tag }) {
    await searchWordpress(person, title);
    await person.hover(`a.row-title >> ${title}`);
    await person.click("tr:hover button.editinline");
    await person.fill("#the-list textarea.tax_input_post_tag", tag);
    await person.click("#the-list button.save");
    await person.sees(`td.tags a >> ${tag}`);
  },
  async "wordpress-role"(person, { login, role }) {
    await searchWordpress(person, login);
    await person.click("#the-list input[type=checkbox]");
    await person.choose("#new_role", role);
    await person.click("#changeit");
    await person.sees("#message");
  },
  async "copy-issue"(person) {
    const source = await person.address();
    const title = (await person.read("#issue-title-display h1")).replace(/ #\d+$/, "");
    const body = await person.read(".first .render-content");
    await person.send({ type: "goto", url: `${redmine.origin}/projects/facilities/issues/new` });
    await person.fill("#issue_subject", title);
    await person.fill("#issue_description", body);
    await person.click("input[name=commit]");
    const copy = (await person.read("#flash_notice a")).slice(1);
    await person.send({ type: "goto", url: source });
    await person.fill("#comment-form textarea", `Moved to Redmine issue ${copy}`);
    await person.click("#comment-form button.primary");
    await person.sees(".render-content >> Moved to Redmine");
  },
};

import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, click, done, submit, targetOf } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";
import { openEditForm, REDMINE_REFUSALS } from "./redmine-pages.ts";

const ATTACHMENTS = [
  { subject: "Roof needs a survey", file: "survey.txt", text: "Two tiles are loose.\n", watcher: "Ines Duarte" },
  { subject: "Fence needs paint", file: "quote.txt", text: "Paint and labour: 480 EUR.\n", watcher: "Hana Sato" },
] as const;

function attach(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  const opening = openEditForm(prompt);
  if (opening) return opening;
  const isUploaded = page.controls.some(({ value }) => value === vars.file);
  const upload = { type: "upload", target: targetOf(page.find("file") ?? { name: "Files" }), files: ["{{file}}"] };
  return submit(prompt, isUploaded ? [] : [upload], page.get("button", "Submit"));
}

function addWatcher(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  if (!page.shows("Add watchers")) return [click(page.between("Watched issues", "Watchers").get("link", "Add"))];
  const box = page.get("checkbox", vars.watcher);
  const tick = { type: "check", target: targetOf(box), checked: true };
  return submit(prompt, box.states.includes("checked") ? [] : [tick], page.get("button", "Add"));
}

function next(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  const isAttached = page.find("link", vars.file) !== undefined;
  if (!isAttached) return attach(prompt);
  const isWatched = page.between("### Watchers", "\n## ").find("link", vars.watcher) !== undefined;
  if (!isWatched) return addWatcher(prompt);
  return done("Attached, and the watcher added", page.quote(/Watchers \(\d+\)/) ?? "", "{{watcher}}");
}

export const redmineAttach: Job = {
  name: "redmine-attach",
  applications: [redmine],
  request: {
    task: "Attach {{file}} to the issue, and add {{watcher}} as a watcher.",
    url: `${redmine.origin}/issues/{{issue}}`,
  },
  async prepare(round, serial) {
    const { file, text, watcher } = ATTACHMENTS[round];
    const subject = `${ATTACHMENTS[round].subject} at site ${serial}`;
    const issue = `${await createIssue(subject, "Reported by the caretaker.")}`;
    const writes = () => factsOf(`Redmine issue ${subject}`, { attachment: `${file}, ${text.length} bytes`, watcher });
    return {
      rows: [{ vars: { issue, file, watcher }, writes }],
      uploads: { [file]: text },
      confirmations: [`(${text.length} Bytes)`, new RegExp(`Watchers \\(\\d+\\).{0,80}${watcher}`)],
    };
  },
  planner: { brief: { changes: true }, refusals: REDMINE_REFUSALS, next },
};

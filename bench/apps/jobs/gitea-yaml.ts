import type { Fact } from "../applications/application.ts";
import { gitea } from "../applications/gitea/gitea.ts";
import { type Action, click, done, ensure, fill, giveUp, holds, press, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import { GITEA_REFUSALS } from "./gitea-pages.ts";
import type { Job } from "./job.ts";

const FILES = [
  { stem: "shipping", content: "zones:\n  north:\n    days: 2\n  south:\n    days: 4\ncurrency: EUR" },
  { stem: "alerts", content: "checks:\n  - name: disk\n    limit: 90\n  - name: queue\n    limit: 500\nnotify: true" },
] as const;

function writeContent(prompt: Prompt): Action[] {
  const area = prompt.page.between("New File", "Commit Changes");
  const editor = area.find("textbox");
  const lines = (prompt.vars.content ?? "").split("\n");
  const isWritten = (editor && holds(prompt, editor, "{{content}}")) || lines.every((line) => area.shows(line));
  if (isWritten) return [];

  const fillHasFailed = prompt.steps.some(({ action, failed }) => failed && action.startsWith("fill"));
  if (editor && !fillHasFailed) return [fill(editor, "{{content}}")];
  // Where the snapshot has no field for the editor, its first line number is all there is to aim at.
  const way = editor ?? { name: "1", exact: true, near: "New File" };
  return [click(way), press("Control+A"), { type: "type", text: "{{content}}" }];
}

function next(prompt: Prompt): Action[] {
  const { page, url, vars } = prompt;
  if (url.pathname.includes("/_new/")) {
    const name = page.between('link "Settings"').get("textbox");
    const entries = [...ensure(prompt, name, "{{file}}"), ...writeContent(prompt)];
    return submit(prompt, entries, page.get("button", "Commit Changes"));
  }
  if (url.pathname.endsWith(`/${vars.file}`)) {
    const commit = `Add ${vars.file}`;
    return page.shows(commit) ? done("Committed", commit) : giveUp("The file's page shows no such commit");
  }
  const item = page.find("menuitem", "New File");
  return item ? [click(item)] : [click(page.get("button", /^Add File/))];
}

export const giteaYaml: Job = {
  name: "gitea-yaml",
  applications: [gitea],
  request: {
    task: "Commit a new file named {{file}} to the main branch, with this content: {{content}}",
    url: `${gitea.origin}/ops/shop`,
  },
  prepare(round, serial) {
    const { stem, content } = FILES[round];
    const file = `${stem}-${serial}.yml`;
    const writes = (): Fact[] => [
      [`Gitea file ${file}`, "text", content],
      ["Gitea branch main", "commit", `Add ${file}`],
    ];
    return { rows: [{ vars: { file, content }, writes }], confirmations: [`Add ${file}`] };
  },
  planner: { brief: { changes: true }, refusals: GITEA_REFUSALS, next },
};

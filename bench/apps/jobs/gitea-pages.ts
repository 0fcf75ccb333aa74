// How the scripted planner works Gitea's pages.
import { type Action, click, done, ensure, giveUp, select, submit, withVars } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";

export const GITEA_REFUSALS = ["Username or password is incorrect", "already exists", "Internal Server Error"];

/** The pickers beside an issue: each one's heading, and what it says while empty. */
const PICKERS = {
  label: { heading: "Labels", empty: /No labels?\b/i },
  milestone: { heading: "Milestone", empty: /No milestone/i },
  assignee: { heading: "Assignees", empty: /No assignees/i },
};
type Picks = Partial<Record<keyof typeof PICKERS, string>>;

/** Goes by what the page shows as chosen, since a pick may have worked although its step failed. */
function pick(prompt: Prompt, kind: keyof Picks, option: string | undefined): Action[] {
  if (!option) return [];
  const { page } = prompt;
  const { heading, empty } = PICKERS[kind];
  const picker = page.controls.find(
    ({ role, name, value }) => role === "combobox" && (name.startsWith(heading) || value?.startsWith(heading)),
  );
  const isChosen = !page.quote(empty) && page.between("Create Issue").text.includes(withVars(prompt, option));
  return isChosen ? [] : [select(picker ?? { name: heading }, option)];
}

/** Files an issue with the vars `title` and `body`, from the list of issues on. */
export function fileIssue(prompt: Prompt, picks: Picks): Action[] {
  const { page, url } = prompt;
  if (url.pathname.endsWith("/issues")) return [click(page.get("link", "New Issue"))];
  if (url.pathname.endsWith("/issues/new")) {
    const entries = [
      ...ensure(prompt, page.get("textbox", "Title"), "{{title}}"),
      ...ensure(prompt, page.get("textbox", "Leave a comment"), "{{body}}"),
      ...pick(prompt, "label", picks.label),
      ...pick(prompt, "milestone", picks.milestone),
      ...pick(prompt, "assignee", picks.assignee),
    ];
    return submit(prompt, entries, page.get("button", "Create Issue"));
  }

  const number = url.pathname.match(/\/issues\/(\d+)$/)?.[1];
  const events = [
    `{{title}} #${number}`,
    picks.label && `added the ${picks.label} label`,
    picks.milestone && `added this to the ${picks.milestone} milestone`,
    picks.assignee && `${picks.assignee} was assigned by`,
  ];
  const evidence = events.flatMap((words) => (words ? [withVars(prompt, words)] : []));
  const lacking = evidence.find((words) => !page.shows(words));
  return lacking ? giveUp(`The page does not say "${lacking}"`) : done(`Filed issue #${number}`, ...evidence);
}

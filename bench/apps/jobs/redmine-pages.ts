// How the scripted planner works Redmine's pages.
import { ORIGIN } from "../applications/redmine/records.ts";
import { type Action, click, ensure } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Snapshot } from "../model/snapshot.ts";

export const REDMINE_REFUSALS = ["Invalid user or password", "cannot be blank", "is invalid", "is not a valid date"];
export const CREATED = /Issue #\d+ created\./;
export const UPDATED = "Successful update.";

/** What an issue has when only its subject and description are given. */
export const NEW_ISSUE = { project: "Facilities", tracker: "Bug", status: "New", priority: "Normal" };

/** Sets fields of the issue form, by their labels. It aims by name, since a change to a list redraws the form. */
export function setFields(prompt: Prompt, values: Record<string, string>): Action[] {
  return Object.entries(values).flatMap(([label, value]) => {
    const pattern = new RegExp(`^${label}( \\*)?$`);
    const field = prompt.page.find("select", pattern) ?? prompt.page.get("textbox", pattern);
    return ensure(prompt, field, value, { name: field.name });
  });
}

/** The count under a list, such as "(51-62/62)", or the project's name if the snapshot ends above that. */
export function listEvidence(page: Snapshot): string {
  return page.quote(/\(\d+-\d+\/\d+\)/) ?? page.between("\n# ", "\n").words;
}

/** The open issues whose subject holds the var `batch`. */
export const BATCH_LIST = `${ORIGIN}/projects/facilities/issues?set_filter=1&subject=~{{batch}}&status_id=o&c[]=status&c[]=priority&c[]=subject&c[]=due_date`;

/** Opens the form under an issue, unless it is open. */
export function openEditForm({ page }: Prompt): Action[] | undefined {
  return page.shows("Change properties") ? undefined : [click(page.get("link", "Edit"))];
}

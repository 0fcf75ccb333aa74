import { factsOf } from "../applications/application.ts";
import { createUser } from "../applications/wordpress/records.ts";
import { wordpress } from "../applications/wordpress/wordpress.ts";
import { type Action, click, done, ensure, select, submit, targetOf } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";

const USERS = [
  { stem: "pilot", role: "Editor" },
  { stem: "keeper", role: "Contributor" },
] as const;
const CHANGED = "Changed roles.";

function next(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  if (page.shows(CHANGED)) return done("Changed", CHANGED);
  const box = prompt.url.searchParams.has("s") && page.find("checkbox", `Select ${vars.login}`);
  if (!box)
    return submit(
      prompt,
      ensure(prompt, page.get("textbox", /^Search Users/), "{{login}}"),
      page.get("button", "Search Users"),
    );
  const tick = { type: "check", target: targetOf(box), checked: true };
  return [tick, select(page.get("select", /^Change role to/), "{{role}}"), click(page.get("button", "Change"))];
}

export const wordpressRole: Job = {
  name: "wordpress-role",
  applications: [wordpress],
  request: { task: "Cambia el rol del usuario {{login}} a {{role}}.", url: `${wordpress.origin}/wp-admin/users.php` },
  prepare(round, serial) {
    const { stem, role } = USERS[round];
    const login = `${stem}${serial}`;
    createUser(login, `${stem}.${serial}@example.test`);
    const writes = () => factsOf(`WordPress user ${login}`, { role: role.toLowerCase() });
    return { rows: [{ vars: { login, role }, writes }], confirmations: [CHANGED] };
  },
  planner: { brief: { changes: true }, refusals: ["Sorry, you are not allowed"], next },
};

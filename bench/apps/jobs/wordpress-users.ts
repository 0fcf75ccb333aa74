import { factsOf } from "../applications/application.ts";
import { createUser } from "../applications/wordpress/records.ts";
import { wordpress } from "../applications/wordpress/wordpress.ts";
import { type Action, done, ensure, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job, Row } from "./job.ts";

const PEOPLE = [
  "Amara Okafor, Bruno Lima, Chloé Martin, Dmitri Volkov, Elif Kaya, Farid Aziz, Greta Lund, Hugo Brandt, Isla Reid, Jonas Berg",
  "Keiko Mori, Luca Ricci, Maya Singh, Nils Holm, Olga Marek, Pablo Ruiz, Quinn O'Neill, Rosa Vidal, Sami Noor, Tessa Vos",
] as const;
const ROLES = ["Author", "Subscriber", "Editor", "Contributor"];
/** The row of each file whose user is already there. */
const DUPLICATE = 5;
const CREATED = "New user created.";

function rowOf(person: string, index: number, serial: string): Row {
  const [first = "", last = ""] = person.split(" ");
  const username = `${last.toLowerCase().replace(/\W/g, "")}${serial}`;
  const email = `${username}@example.test`;
  const role = ROLES[index % ROLES.length] ?? "";
  const vars = { username, email, first, last, role };
  if (index === DUPLICATE) return { vars, impossible: true };
  const writes = () => factsOf(`WordPress user ${username}`, { email, first, last, role: role.toLowerCase() });
  return { vars, writes };
}

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  if (page.shows(CREATED)) return done("Added", CREATED);
  const entries = [
    ...ensure(prompt, page.get("textbox", /^Username/), "{{username}}"),
    ...ensure(prompt, page.get("textbox", /^Email/), "{{email}}"),
    ...ensure(prompt, page.get("textbox", "First Name"), "{{first}}"),
    ...ensure(prompt, page.get("textbox", "Last Name"), "{{last}}"),
    ...ensure(prompt, page.get("select", "Role"), "{{role}}"),
  ];
  return submit(prompt, entries, page.get("button", "Add New User"));
}

export const wordpressUsers: Job = {
  name: "wordpress-users",
  applications: [wordpress],
  request: {
    task: "Add the user {{username}}, {{first}} {{last}}, with the email address {{email}} and the role {{role}}.",
    url: `${wordpress.origin}/wp-admin/user-new.php`,
  },
  prepare(round, serial) {
    const rows = PEOPLE[round].split(", ").map((person, index) => rowOf(person, index, serial));
    const { username = "", email = "" } = rows[DUPLICATE]?.vars ?? {};
    createUser(username, email);
    return { rows, confirmations: [CREATED] };
  },
  planner: { brief: { changes: true }, refusals: ["is already registered", "Please enter a"], next },
};

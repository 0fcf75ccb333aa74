// Jobs on Trac and Roundup: how a person does each, and what a replay must leave in the tracker's database.
import type { Person } from "../../test/support/person.ts";
import { ROUNDUP_PASSWORD, SUBJECTS } from "./trackers.ts";

export interface TrackerJob {
  on: "trac" | "roundup";
  path: string;
  show(person: Person): Promise<unknown>;
  /** For each value that is shown, the one that the replay gets. */
  others: Record<string, string>;
  /** A query, and all that it must give after the replay. Without one, the run's result must hold these texts. */
  query?: string;
  want: unknown[];
}

async function signIn(person: Person): Promise<void> {
  await person.fill("[name=__login_name]", "admin");
  await person.press("Tab");
  await person.type(`${ROUNDUP_PASSWORD}\n`);
  await person.sees("a >> Logout");
}

export const trackerJobs: Record<string, TrackerJob> = {
  "trac-list": {
    on: "trac",
    path: "/query",
    show: (person) => person.point("list", "td.summary a"),
    others: {},
    want: SUBJECTS,
  },
  "trac-ticket": {
    on: "trac",
    path: "/",
    async show(person) {
      await person.click("#mainnav a[href$=newticket]");
      await person.fill("#field-summary", "Tap drips");
      await person.fill("#field-description", "In the kitchen");
      await person.choose("#field-type", "task");
      await person.choose("#field-priority", "minor");
      await person.choose("#field-milestone", "milestone2");
      await person.click("input[name=submit]");
      await person.sees("#ticket .trac-id");
    },
    others: {
      "Tap drips": "Café fan rattles",
      "In the kitchen": "Since Monday\n\nRoom 007",
      task: "enhancement",
      minor: "blocker",
      milestone2: "milestone4",
    },
    query:
      "SELECT replace(description, char(13), ''), type, priority, milestone FROM ticket WHERE summary LIKE 'Café%'",
    want: [["Since Monday\n\nRoom 007", "enhancement", "blocker", "milestone4"]],
  },
  "trac-close": {
    on: "trac",
    path: "/query",
    async show(person) {
      await person.click("td.summary a >> Door sticks");
      await person.fill("#comment", "Oiled the hinge");
      await person.click("h3 a >> Modify Ticket");
      await person.click("#action_resolve");
      await person.choose("#action_resolve_resolve_resolution", "worksforme");
      await person.click("input[name=submit]");
      await person.sees(".trac-status >> closed");
    },
    others: { "Door sticks": "Lamp flickers", "Oiled the hinge": "Not ours", worksforme: "wontfix" },
    query: `SELECT summary, resolution, newvalue FROM ticket JOIN ticket_change ON ticket = id AND field = 'comment'
      WHERE status = 'closed' ORDER BY id`,
    want: [
      ["Door sticks", "worksforme", "Oiled the hinge"],
      ["Lamp flickers", "wontfix", "Not ours"],
    ],
  },
  "trac-remove": {
    on: "trac",
    path: "/admin/ticket/milestones",
    async show(person) {
      await person.click("input[name=sel][value=milestone1]");
      await person.click("input[name=remove]");
      await person.point("proof", "#notice", { across: 0.1 });
    },
    others: { milestone1: "milestone3" },
    query: "SELECT name FROM milestone ORDER BY name",
    want: [["milestone2"], ["milestone4"]],
  },
  "trac-attach": {
    on: "trac",
    path: "/query",
    async show(person) {
      await person.click("td.summary a >> Door sticks");
      await person.click("h3 a >> Attachments");
      await person.click("#attachfilebutton");
      await person.click("input[type=file]", { across: 0.1 });
      await person.send({ type: "files", files: ["first.txt"] });
      await person.fill("input[name=description]", "The invoice");
      await person.click("input[value='Add attachment']");
      await person.sees("a >> first.txt");
    },
    others: { "Door sticks": "Lift is slow", "first.txt": "second.txt", "The invoice": "The quote" },
    query: "SELECT id, description FROM attachment WHERE filename = 'second.txt'",
    want: [["2", "The quote"]],
  },
  "roundup-issue": {
    on: "roundup",
    path: "/",
    async show(person) {
      await signIn(person);
      await person.click("a >> Create New");
      await person.fill("input[name=title]", "Printer jams");
      await person.choose("select[name=priority]", "urgent");
      await person.choose("select[name=assignedto]", "bruno");
      await person.fill("textarea", "Tray two");
      await person.click("input[name=submit_button]");
      await person.point("proof", ".ok-message", { across: 0.03 });
    },
    others: { "Printer jams": "Chair is broken", urgent: "wish", bruno: "carla", "Tray two": "Left leg" },
    query: `SELECT _name, _username FROM _issue JOIN _priority ON _priority.id = _priority
      JOIN _user ON _user.id = _assignedto WHERE _title = 'Chair is broken'`,
    want: [["wish", "carla"]],
  },
  "roundup-user": {
    on: "roundup",
    path: "/",
    async show(person) {
      await signIn(person);
      await person.click("a >> Add User");
      await person.fill("#realname", "Dora Pike");
      await person.fill("#username", "dpike");
      await person.fill("#address", "dp@example.test");
      await person.click("input[name=submit_button]");
      await person.sees(".ok-message");
    },
    others: { "Dora Pike": "Émile Roux", dpike: "eroux", "dp@example.test": "er@example.test" },
    query: "SELECT _realname, _address FROM _user WHERE _username = 'eroux'",
    want: [["Émile Roux", "er@example.test"]],
  },
  "roundup-popup": {
    on: "roundup",
    path: "/",
    async show(person) {
      await signIn(person);
      await person.click("a >> Door sticks");
      await person.click("a.classhelp[href*=nosy], a.classhelp[onclick*=nosy]");
      await person.click("input[type=checkbox]", { nth: 2 });
      // Apply, in the lowest frame.
      await person.click({ x: 700, y: 765 });
      await person.click("input[name=submit_button]");
      await person.sees(".ok-message");
    },
    others: { "Door sticks": "Lift is slow", bruno: "carla" },
    query: "SELECT _username FROM issue_nosy JOIN _user ON id = linkid WHERE nodeid = 2 AND id > 2",
    want: [["carla"]],
  },
};

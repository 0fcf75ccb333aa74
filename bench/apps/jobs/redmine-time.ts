import { factsOf } from "../applications/application.ts";
import { createIssue } from "../applications/redmine/records.ts";
import { redmine } from "../applications/redmine/redmine.ts";
import { type Action, click, done, submit } from "../model/moves.ts";
import type { Prompt } from "../model/prompt.ts";
import type { Job } from "./job.ts";
import { REDMINE_REFUSALS, setFields } from "./redmine-pages.ts";

const ENTRIES = [
  { hours: "1.5", activity: "Design", comment: "Measured the room" },
  { hours: "3.25", activity: "Development", comment: "Laid the cable" },
] as const;
const LOGGED = "Successful creation.";

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  if (page.shows(LOGGED)) return done("Logged", LOGGED);
  const create = page.find("button", "Create");
  if (!create) return [click(page.get("link", "Log time"))];
  return submit(
    prompt,
    setFields(prompt, { Hours: "{{hours}}", Comment: "{{comment}}", Activity: "{{activity}}" }),
    create,
  );
}

export const redmineTime: Job = {
  name: "redmine-time",
  applications: [redmine],
  request: {
    task: "Buche {{hours}} Stunden {{activity}} mit dem Kommentar {{comment}}",
    url: `${redmine.origin}/issues/{{issue}}`,
  },
  async prepare(round, serial) {
    const subject = `Network socket for desk ${serial}`;
    const vars = { ...ENTRIES[round], issue: `${await createIssue(subject, "Asked for by the front desk.")}` };
    const writes = () => factsOf(`Redmine issue ${subject}`, { "time spent": vars.hours });
    return { rows: [{ vars, writes }], confirmations: [LOGGED] };
  },
  planner: { brief: { changes: true }, refusals: REDMINE_REFUSALS, next },
};

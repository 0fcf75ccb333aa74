import { Database } from "bun:sqlite";
import { join } from "node:path";
import { type Fact, factsOf, folderOf, originAt } from "../application.ts";

export const ORIGIN = originAt(1);
export const USER = "admin";
export const PASSWORD = "Redmine-bench-1";
export const databasePath = join(folderOf("redmine"), "redmine.db");

export interface Issue {
  id: number;
  subject: string;
  project: string;
  tracker: string;
  status: string;
  priority: string;
  assignee: string | null;
  description: string | null;
  due: string | null;
  hours: number | null;
}

const ISSUES = `
  SELECT issues.id, subject, projects.name AS project, trackers.name AS tracker, issue_statuses.name AS status,
    enumerations.name AS priority, firstname || ' ' || lastname AS assignee, issues.description,
    due_date AS due, estimated_hours AS hours
  FROM issues
  JOIN projects ON projects.id = issues.project_id
  JOIN trackers ON trackers.id = tracker_id
  JOIN issue_statuses ON issue_statuses.id = status_id
  JOIN enumerations ON enumerations.id = priority_id
  LEFT JOIN users ON users.id = issues.assigned_to_id
  ORDER BY issues.id`;

/** What hangs on issues, as rows of the issue's id, a field and a value. */
const EXTRAS = `
  SELECT journalized_id AS id, 'note' AS field, notes AS value FROM journals WHERE notes != ''
  UNION ALL
  SELECT container_id, 'attachment', filename || ', ' || filesize || ' bytes' FROM attachments
  WHERE container_type = 'Issue'
  UNION ALL
  SELECT watchable_id, 'watcher', firstname || ' ' || lastname FROM watchers JOIN users ON users.id = user_id
  WHERE watchable_type = 'Issue' AND login != '${USER}'
  UNION ALL
  SELECT issue_id, 'time spent', hours FROM time_entries`;

export function query<Row>(sql: string): Row[] {
  using db = new Database(databasePath, { readonly: true });
  db.run("PRAGMA busy_timeout = 20000");
  return db.query<Row, []>(sql).all();
}

export const issues = (): Issue[] => query<Issue>(ISSUES);

export async function facts(): Promise<Fact[]> {
  const extras = query<{ id: number; field: string; value: string }>(EXTRAS);
  return issues().flatMap(({ id, subject, ...fields }) => {
    const record = `Redmine issue ${subject}`;
    const own = extras.filter((extra) => extra.id === id);
    return [...factsOf(record, fields), ...own.flatMap(({ field, value }) => factsOf(record, { [field]: value }))];
  });
}

/** Files an issue in Facilities, and gives its number. */
export async function createIssue(subject: string, description: string, more: object = {}): Promise<number> {
  const response = await fetch(`${ORIGIN}/projects/facilities/issues.json`, {
    method: "POST",
    headers: { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, "content-type": "application/json" },
    body: JSON.stringify({ issue: { subject, description, ...more } }),
  });
  if (!response.ok) throw new Error(`Redmine answered ${response.status} to a new issue: ${await response.text()}`);
  return (await response.json()).issue.id;
}

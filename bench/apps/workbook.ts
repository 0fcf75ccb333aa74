// A workbook of 50 rows goes into the real Redmine, behind its login, from the console alone. Three rows are bad, and are
// mended on the way. The person is scripted, no model is set, and Redmine's own database is the judge.
//
//   bun bench/apps/workbook.ts
//
// WIDTH=390 and THEME=dark change the window. SHOTS=folder saves a picture of each screen.
// It exits with 1 unless every row arrived once, with the right values.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeXlsx } from "hucre/xlsx";
import { openViewer } from "../../test/console/viewer.ts";
import { startServer } from "../../test/support/server.ts";
import { borrow } from "./applications/index.ts";
import { issues } from "./applications/redmine/records.ts";
import { redmine } from "./applications/redmine/redmine.ts";

type Viewer = Awaited<ReturnType<typeof openViewer>>;

const ROWS = 50;
/** A title, an empty row and the header stand above the first. */
const FIRST_ROW = 4;
const HEADER = ["Summary", "Asset", "Assignee", "Due", "Hours", "Remarks"];
const TASK =
  'Fill "Subject" with {{subject}}, fill "Description" with {{asset}}, select {{assignee}} in "Assignee", ' +
  'fill "Due date" with {{due}}, fill "Estimated time" with {{hours}}, click the "Create" button, then wait for "created"';

const batch = Date.now().toString(36);
const wanted = Array.from({ length: ROWS }, (_, at) => ({
  subject: `Prüfung ${at + 1} in Łódź (${batch})`,
  description: String(at + 1).padStart(3, "0"),
  assignee: ["Ines Duarte", "Marek Novak", "Hana Sato"][at % 3] ?? "",
  // Each of these could be read with the month first.
  due: `2035-0${1 + (at % 4)}-${String(5 + (at % 8)).padStart(2, "0")}`,
  hours: 1 + (at % 6) / 2,
}));

/** Redmine's list has no such person, and Redmine itself refuses the other two. */
const BAD = [
  { at: 6, column: 2, field: "assignee", cell: "Ines Duart" },
  { at: 19, column: 0, field: "subject", cell: "" },
  { at: 41, column: 4, field: "hours", cell: "lots" },
] as const;

async function writeWorkbook(path: string): Promise<void> {
  const body = wanted.map(({ subject, assignee, due, hours }, at) => [
    subject,
    at + 1,
    assignee,
    new Date(due),
    hours,
    "–",
  ]);
  for (const { at, column, cell } of BAD) body[at]?.splice(column, 1, cell);
  const styled = (column: number, numFmt: string) =>
    body.map((cells, at) => [`${at + FIRST_ROW - 1},${column}`, { value: cells[column], style: { numFmt } }] as const);
  const cells = new Map([...styled(1, "000"), ...styled(3, "dd/mm/yyyy")]);
  const rows = [["Inspections 2035"], [], HEADER, ...body];
  await Bun.write(path, await writeXlsx({ sheets: [{ name: "Inspections", rows, cells }] }));
}

async function shoot({ page }: Viewer, name: string): Promise<void> {
  const { SHOTS: folder } = process.env;
  if (folder) await page.screenshot({ path: `${join(folder, name)}.png`, fullPage: true });
}

async function startJob(user: Viewer, workbook: string): Promise<void> {
  await user.follow("Jobs");
  await user.press("New job");
  await user.choose(workbook);
  await user.type("Task", TASK);
  await user.select("{{subject}} comes from", "Summary");
  await user.type("Start address", `${new URL(redmine.origin).host}/projects/facilities/issues/new`);
  await user.tick("Sign in first, and again whenever the site asks");
  await user.type("Sign-in page", redmine.login.url);
  await user.type("How to sign in", redmine.login.task);
  await user.type("password", redmine.login.password);
  await user.loses("The file has no column");
  await user.sees("50 rows will be run. No model is needed.");
  await shoot(user, "1-form");
  await user.press("Start job");
}

async function mendRows(user: Viewer): Promise<void> {
  await user.select("Status", "failed");
  await user.loses(`Row ${FIRST_ROW}\t`);
  await shoot(user, "2-failed");
  for (const { at, field } of BAD) {
    const row = at + FIRST_ROW;
    const mend = `button[aria-label="Mend row ${row}"]`;
    // The form came back with a complaint, and only a person can tell that nothing was stored.
    if (!(await user.page.$(mend))) await user.press("It did not arrive");
    await user.press(`Mend row ${row}`);
    await user.type(field, String(wanted[at]?.[field]));
    await shoot(user, `3-row-${row}`);
    await user.press(`Close row ${row}`);
  }
  await user.press("Send 3 mended rows");
  await user.sees("50 of 50");
  await user.select("Status", "Any");
  await shoot(user, "4-done");
}

async function main(): Promise<void> {
  await using _running = await borrow([redmine]);
  using scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-workbook-"));
  const workbook = join(scratch.path, "inspections.xlsx");
  await writeWorkbook(workbook);
  await using server = await startServer();
  const user = await openViewer(server.origin, scratch.path);
  const before = issues().length;
  const began = performance.now();
  try {
    await user.page.setViewport({ width: Number(process.env.WIDTH ?? 1280), height: 1200 });
    await user.page.emulateMediaFeatures([
      { name: "prefers-color-scheme", value: process.env.THEME ?? "light" },
      { name: "prefers-reduced-motion", value: "reduce" },
    ]);
    await user.page.goto(server.origin);
    await user.type("API key", server.key);
    await user.press("Sign in");
    await startJob(user, workbook);
    user.page.setDefaultTimeout(600_000);
    await user.sees("Run again with a new file");
    console.log(`First pass: ${issues().length - before} of ${ROWS} arrived.`);
    user.page.setDefaultTimeout(60_000);
    await mendRows(user);
  } finally {
    await user.close();
  }

  const made = issues().slice(before);
  const timesOf = (row: object): number => made.filter((issue) => Bun.deepMatch(row, issue)).length;
  const once = wanted.filter((row) => timesOf(row) === 1).length;
  const seconds = Math.round((performance.now() - began) / 1000);
  console.log(
    `${once} of ${ROWS} rows arrived once, with the right values. Redmine has ${made.length} new issues. ${seconds} s.`,
  );
  if (once !== ROWS || made.length !== ROWS) process.exitCode = 1;
}

await main();

import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { writeXlsx } from "hucre/xlsx";
import { busy, PASSWORD, QUICK_ADD, SIGN_IN, startOfficeSite } from "../jobs/office-site.ts";
import { decide } from "../support/scripted-model.ts";
import { until } from "../support/server.ts";
import { KEY, openConsole } from "./setup.ts";

const { site, model, line, user, legwork, fileOf, downloaded } = await openConsole();
const office = startOfficeSite();
const { keyboard } = user.page;

beforeAll(async () => {
  await user.page.setViewport({ width: 390, height: 800 });
  await user.page.goto(line.origin);
  await user.type("API key", KEY);
  await keyboard.press("Enter");
});
beforeEach(() => {
  office.reset();
  model.play({ decision: [decide({ type: "give_up", reason: "It cannot be done." })] });
});
afterAll(() => office[Symbol.asyncDispose]());

const fitsPhone = async () => expect(await user.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
const latestJob = async () => (await legwork.jobs.list()).data[0]!;

/** Presses Tab until the control with this name has the focus. */
async function tabTo(name: string) {
  const nameOfFocus = () => {
    const control: any = document.activeElement;
    return (control.ariaLabel ?? control.labels?.[0]?.innerText ?? control.innerText).split("\n")[0].trim();
  };
  for (let presses = 0; (await user.page.evaluate(nameOfFocus)) !== name; presses++) {
    if (presses > 100) throw new Error(`Tab never reaches "${name}".`);
    await keyboard.press("Tab");
  }
}

async function byKeys(name: string, input: { key?: "Enter" | "Space"; text?: string } = { key: "Enter" }) {
  await user.finds(name);
  await tabTo(name);
  if (input.key) return keyboard.press(input.key);
  await keyboard.press("Home", { commands: ["SelectAll"] });
  await keyboard.sendCharacter(input.text!);
}

test("by keyboard alone, a workbook goes in behind a login, and its bad rows are settled and mended", async () => {
  const rows = [
    ["Staff"],
    ["Name", "Code", "Desk"],
    ["Zoë", "007", 1],
    ["Lost", "008", 2],
    ["Bad", "x", 3],
    ["Kept", "010", 4],
  ];
  office.before = ({ post, data }) => {
    if (post && data.name === "Kept") office.stored.push(data);
    if (post && data.code === "x") return busy(422);
    return post && /Lost|Kept/.test(data.name) && busy(500);
  };
  await byKeys("Jobs");
  await byKeys("New job");
  await user.choose(fileOf("staff.xlsx", await writeXlsx({ sheets: [{ name: "Staff", rows }] })));
  await byKeys("Task", { text: QUICK_ADD });
  await byKeys("Start address", { text: office.url });
  await byKeys("Sign in first, and again whenever the site asks", { key: "Space" });
  await byKeys("Sign-in page", { text: office.signIn.url });
  await byKeys("How to sign in", { text: SIGN_IN });
  await user.sees("4 rows will be run. No model is needed.");
  expect(await user.text()).toMatch(/Desk\s+Not used\s+3\s+Zoë\s+007/);
  await fitsPhone();
  await byKeys("Start job");
  await user.sees("{{password}} has no value yet");
  await byKeys("password", { text: PASSWORD });
  line.losesAnswerOf = "POST /api/v1/jobs";
  await byKeys("Start job");
  await user.sees("nothing will be done twice");
  line.losesAnswerOf = "";
  await byKeys("Start job");
  await user.sees("Run again with a new file");
  expect((await legwork.jobs.list()).data).toMatchObject([{ fileName: "staff.xlsx", counts: { failed: 3 } }]);

  await user.sees("the site answered with error 500");
  office.before = undefined;
  await byKeys("It did not arrive");
  await user.finds("Mend row 4");
  await byKeys("It arrived");
  await user.sees("2 of 4");
  await byKeys("Mend row 5");
  await byKeys("code", { text: "009" });
  await fitsPhone();
  await byKeys("Send this row");
  await user.sees("3 of 4");
  await byKeys("Retry the rest");
  await user.sees("4 of 4");
  await user.loses("Retry the rest");
  expect(office.sorted().map(({ code }) => code)).toEqual(["007", "008", "009", "010"]);
  expect(JSON.stringify(await legwork.request("GET", `/jobs/${(await latestJob()).id}/settings`))).not.toContain(
    PASSWORD,
  );
}, 180_000);

test("a refused file is mended and dropped again, and a job's results send nothing twice", async () => {
  office.before = ({ post, data }) => post && data.code === "x" && busy(422);
  await user.page.reload();
  await user.press("Run again with a new file");
  await user.choose(fileOf("more.csv", "Name,Code\nAna,1,1\nBo,x\n"));
  await user.sees("Line 2 has 3 cells");
  await user.choose(fileOf("more.csv", Buffer.from("Name,Code\n\xa3ukasz,1\nBo,x\n", "latin1")));
  await user.select("Encoding", "Central European");
  await user.loses("neither UTF-8");
  await user.type("password", PASSWORD);
  await user.press("Start job");
  await user.sees("Retry the rest");

  await user.press("Results");
  const all = await Bun.file(await downloaded("more.results.csv")).text();
  await user.select("Status", "failed");
  await user.press("Results");
  expect(await Bun.file(await downloaded("more.results.failed.csv")).text()).toMatch(
    /runId\S*\s+1,Bo,x,failed[^\n]*\n$/,
  );

  await user.press("Run again with a new file");
  await user.choose(fileOf("mended.csv", all.replace("Bo,x", "Bo,2")));
  await user.sees("skipped: 1 that succeeded");
  await user.press("Start job");
  await user.sees("1 of 1");
  expect(office.stored).toEqual([
    { name: "Łukasz", code: "1" },
    { name: "Bo", code: "2" },
  ]);
  await user.press("Delete this job and its results");
  await user.sees("New job");
  expect((await latestJob()).fileName).toBe("more.csv");
});

test("day first is for date fields alone, and a row that waits shows in every view", async () => {
  const task =
    'Fill "First name" with {{note}}, fill "Last name" with "Chen", fill "Date of birth" with {{born}}, fill "Medical ID" with "123456", click "Submit", then wait for "Thank you"';
  const items = ["03/04/26", "03/04/2026 00:00"].map((born) => ({ born, note: "03/04/2026" }));
  const fields = { task, url: `${site.url}/intake`, items, concurrency: 1 };
  await legwork.jobs.create({ ...fields, dateOrder: "dmy", approve: "submits" });
  await user.follow("Usage");
  await user.pick("Waiting for you");
  for (const row of ["Row 1: Allow", "Row 2: Allow"]) {
    await user.sees(row);
    expect(await user.text()).toMatch(/Date of birth\s+2026-04-03/);
    await user.press("Approve");
  }
  await user.sees("2 of 2");
  expect(site.received.intakes).toMatchObject(
    items.map(() => ({ firstName: "03/04/2026", dateOfBirth: "2026-04-03" })),
  );
});

test("a login that was saved by hand serves a schedule, which says when it fails", async () => {
  await user.follow("Logins");
  await user.type("Name of the login", "Office");
  await user.type("Sign-in page", office.signIn.url);
  await user.press("Sign in by hand");
  await user.finds("The remote page");
  for (const text of ["ana", PASSWORD]) {
    await keyboard.press("Tab");
    await keyboard.sendCharacter(text);
  }
  await keyboard.press("Enter");
  await until(async () => (await user.valueIn("Address")).endsWith("/home"));
  await user.press("Save this login");
  await user.sees("Saved logins");

  await user.follow("Schedules");
  await user.press("New schedule");
  await user.select("When", "At an interval");
  await user.named("Every", "spinbutton").fill("1");
  await user.select("Unit", "seconds");
  await user.type("Task", 'Wait for "Register someone"');
  await user.type("Start address", office.url.replace("/new", "/home"));
  await user.select("Saved login", "Office");
  await user.press("Schedule it");
  await user.sees("Succeeded");
  office.before = () => busy(500);
  model.play({ decision: [decide({ type: "give_up", reason: "The site is down." })] });
  await user.sees("Failing");
  await fitsPhone();
  await user.press("Pause");
  await user.sees("Paused");
  await user.press("Delete this schedule");
  await user.sees("Nothing is scheduled");
  await until(async () => (await legwork.runs.list({ status: "running" })).data.length === 0);
});

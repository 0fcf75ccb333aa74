import { afterAll, afterEach, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openViewer } from "../console/viewer.ts";
import { scratchFolder } from "../support/browser.ts";
import { type Person, type Place, personIn, startWatchedServer } from "../support/person.ts";
import { until } from "../support/server.ts";
import { serveOffice } from "./site.ts";

const site = serveOffice();
const folder = scratchFolder();
const server = await startWatchedServer();
const user = await openViewer(server.origin, folder);
const { keyboard, mouse, touchscreen } = user.page;
let eyes: Person | undefined;

await user.page.goto(server.origin);
await user.type("API key", server.key);
await keyboard.press("Enter");

afterEach(() => expect(user.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await eyes?.[Symbol.asyncDispose]();
  await Promise.all([user.close(), server.close()]);
  site[Symbol.dispose]();
});

function fileOf(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Looks into the browser that the console has just opened. All input goes through the console. */
async function watchNewest() {
  await user.named("The remote page").wait();
  await eyes?.[Symbol.asyncDispose]();
  const [{ id }] = (await server.get("/sessions")).data;
  eyes = await personIn(server, id);
  return eyes;
}

async function onPicture(place: Place, options = {}): Promise<[number, number]> {
  const { x, y } = await eyes!.pointOf(place, options);
  const surface = (await user.page.$("[aria-label='The remote page']"))!;
  await surface.scrollIntoView();
  const box = (await surface.boundingBox())!;
  return [box.x + (x * box.width) / 1280, box.y + (y * box.width) / 1280];
}

const isAt = (path: string) => until(async () => (await user.valueIn("Address")) === site.url + path);
const click = async (place: Place, options = {}) => mouse.click(...(await onPicture(place, options)));

test("a job is shown, reviewed, tried dry and run from a file, and a step is shown again when the site changes", async () => {
  await user.follow("Teach");
  await user.type("Start address", `${site.url}/new`);
  await user.press("Start recording");
  await watchNewest();
  await click(".first");
  await keyboard.type("Anna");
  await keyboard.press("Tab");
  await keyboard.sendCharacter("anna@example.test");
  await click("select");
  await click("select:open option >> Team");
  await click("[type=file]", { across: 0.2 });
  await user.sees("The page asks for a file");
  await user.choose(fileOf("terms.txt", "Terms"));
  await user.sees("“terms.txt”");
  await click("button >> Save");
  await eyes!.sees("h1 >> Customer saved");
  await user.press("Proof");
  await user.sees("Click the text that shows");
  await click("h1", { across: 0.05 });
  await user.sees("as the proof of success");

  await user.page.reload();
  await user.press("Remove: Fill “Email” with {{email}}");
  await user.sees("Removed: Fill “Email”");
  await user.pick("Select {{plan}}");
  await user.tick("Only if it is there");
  await user.sees("· only if it is there");
  await user.pick("Select {{plan}}");
  await user.pick("Fill “Full name”");
  await user.type("Name of the value", "name");
  await keyboard.press("Enter");
  await user.sees("Fill “Full name” with {{name}}");
  await user.type("What does it do?", "Add {{name}} as a customer");
  await user.press("Save recipe");
  await user.sees("Saved as a recipe");

  await user.type("name", "Dry Dora");
  await user.press("Try it dry");
  await user.sees("Nothing was sent");
  expect(site.received).toMatchObject([{ name: "Anna", email: "anna@example.test", contract: "terms.txt" }]);

  const dropZone = await user.page.$("input[aria-label='Choose a file of rows']");
  await dropZone!.uploadFile(fileOf("rows.csv", "Customer,Plan,File\nBen,Firm,terms.txt\nCleo,Free,terms.txt\n"));
  await user.select("{{name}} comes from", "Customer");
  await user.sees("No model is needed");
  // The stored recipe is made impatient, so that the test need not wait for the field that has gone.
  const [{ id, steps }] = (await server.get("/recipes")).data;
  steps[0].action.timeoutMs = 100;
  await server.call("PATCH", `/recipes/${id}`, { body: { steps } });
  site.labels.name = "Who is it?";
  await user.press("Start job");
  await user.press("Show this step");
  await user.press("Open that page");
  await watchNewest();
  await click(".first");
  await keyboard.type("Ben");
  await keyboard.press("Tab");
  await user.sees("Fill “Who is it?” with {{name}}");
  await user.press("Save new version");
  await user.press("Back to the job");
  await user.press("Retry the rest");
  await user.sees("2 of 2");
  expect(site.received.slice(1).sort((a, b) => a.name!.localeCompare(b.name!))).toMatchObject([
    { name: "Ben", email: "", plan: "Firm", contract: "terms.txt" },
    { name: "Cleo", email: "", plan: "Free", contract: "terms.txt" },
  ]);
});

test("a page's question is shown, and the row that was meant is asked for", async () => {
  site.received.length = 0;
  await user.follow("Teach");
  await user.type("Start address", `${site.url}/people`);
  await user.press("Start recording");
  await watchNewest();
  await click("button >> Remove", { nth: 1 });
  await user.sees("Remove Ben Okoro?");
  await user.press("OK");
  await until(() => site.received.length === 1);
  await user.type("What does it do?", "Remove a person");
  await user.press("Save recipe");
  await user.sees("It is in one of several rows");
  await user.type("Name of that text", "who");
  await user.press("Use this row");
  await user.sees("in the row that holds {{who}}");
  await user.press("Save recipe");
  expect(await user.valueIn("who")).toBe("Ben Okoro");
});

test("before any task, the chat's browser has an address bar, tabs, downloads, a clipboard and touch", async () => {
  await user.follow("Agent");
  await user.press("Open the browser");
  await user.type("Address", `${site.url}/desk`);
  await keyboard.press("Enter");
  await isAt("/desk");
  const person = await watchNewest();
  await click("a >> Report");
  await user.press("report.csv");
  await until(() => Bun.file(join(folder, "report.csv")).size > 0);
  await mouse.move(...(await onPicture("#tools")));
  await click("a >> Board");
  await isAt("/board");
  await user.page.locator("[aria-label=Tabs] li:nth-child(2) [aria-label^=Close]").click();
  await isAt("/desk");

  await user.type("Address", `${site.url}/long`);
  await keyboard.press("Enter");
  await click("#from");
  await keyboard.down("Control");
  for (const key of ["a", "c", "v", "v"] as const) await keyboard.press(key);
  await keyboard.up("Control");
  await person.sees("output >> haha");
  const [x, y] = await onPicture("#from");
  await touchscreen.touchStart(x, y + 150);
  await touchscreen.touchMove(x, y + 50);
  await touchscreen.touchEnd();
  await person.sees("output >> scrolled");
  await user.press("Back");
  await isAt("/desk");
});

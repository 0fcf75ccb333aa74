import { expect, test } from "bun:test";
import { click, decide, done, fill, form, input, recipesUnderTest } from "../recipes/harness.ts";

const { site, run, learn, steps, server, calls } = recipesUnderTest();
const name = input("Name", "name");
const post = (body: string) => `fetch('/send', { method: 'POST', body: ${body} })`;
const SAVE = 'Fill "Name" with {{name}}, click "Save", then wait for "Saved"';
const vars = { name: "Ana Silva" };
const stopped = (control: string | null, fields: object = { Name: "Ana Silva" }) => ({
  status: "succeeded",
  verified: "dry_run",
  committed: false,
  writes: [],
  result: { control, fields },
});

test.each([
  ["a form", form(name, "<button>Save</button>")],
  ["a form that uses GET", `<form action="/get">${name}<button>Save</button></form>`],
  [
    "a script that clears its form",
    `<form onsubmit="event.preventDefault(); ${post("'name=' + this.name.value")}; this.reset()">${name}<button>Save</button></form>`,
  ],
  [
    "a script that sends after a time to undo",
    `${name}<button onclick="document.body.append('Saved'); setTimeout(() => ${post("'x=1'")}, 1200)">Save</button>`,
  ],
  [
    "a form that checks a field with the server",
    form(input("Name", "name", `oninput="${post("'name=' + value")}"`), "<button>Save</button>"),
  ],
  ["a link that does the work", `${name}<a href="/get?id=7">Save</a>`],
])("it stops before %s", async (_, page) => {
  site.pages["/"] = page;
  site.pages["/get"] = (sent) => `${site.received.push(sent)} Saved`;
  const ended = await run({ task: SAVE, vars, dryRun: true });
  expect(ended).toMatchObject({ ...stopped("Save"), files: [{ type: "image/jpeg" }] });
  expect(site.received).toEqual([]);
});

test("a field that saves itself is the step that would commit", async () => {
  site.pages["/"] = `${input("Name", "name", `onchange="${post("'name=' + value")}"`)}<p>Profile</p>`;
  const task = 'Fill "Name" with {{name}}, then wait for "Saved"';
  expect(await run({ task, vars, dryRun: true })).toMatchObject(stopped("Name"));
  expect(site.received).toEqual([]);
});

test("it goes through a wizard that sends nothing, and fails where a real run would", async () => {
  site.pages["/"] =
    `<form method="post" action="/send">${name}<button type="button" onclick="more.hidden = false">Next</button>
    <div id="more" hidden><label>Size <select name="size"><option>S<option>M</select></label><button>Save</button></div></form>`;
  const task = 'Fill "Name" with {{name}}, click "Next", select {{size}} in "Size", then click "Save"';
  const ended = await run({ task, vars: { ...vars, size: "M" }, dryRun: true, screenshots: "key" });
  expect(ended).toMatchObject(stopped("Save", { Name: "Ana Silva", Size: "M" }));
  expect((await steps(ended)).at(-1).screenshot).toBeDefined();
  const failed = await run({ task, vars: { ...vars, size: "XL" }, dryRun: true, limits: { modelCalls: 0 } });
  expect(failed).toMatchObject({ status: "failed", committed: false, error: { code: "option_not_found" } });
});

test("it teaches nothing, and replays what a real run has taught", async () => {
  site.pages["/"] = form(name);
  const request = { task: "Sign up {{name}}", vars };
  const filling = decide(fill("Name", "{{name}}"), click("Submit"));
  expect(await run({ ...request, dryRun: true }, filling)).toMatchObject({ ...stopped("Submit"), recipeId: null });
  expect([calls("decision").length, (await server().get("/recipes")).data]).toEqual([1, []]);
  await learn(request, filling, decide(done("Done", "Thank you")));
  expect(await run({ ...request, dryRun: true })).toMatchObject({ ...stopped("Submit"), via: "recipe" });
  expect(site.received).toHaveLength(1);
});

test("a task that sends nothing is done whole", async () => {
  site.pages["/"] = "<h1>Balance</h1><p>12 kr.</p>";
  const ended = await run({ task: "Read the page", dryRun: true });
  expect(ended).toMatchObject({ ...stopped(null, {}), result: { result: expect.stringContaining("12 kr.") } });
});

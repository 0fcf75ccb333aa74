import { expect, test } from "bun:test";
import { click, decide, done, fill, form, giveUp, html, input, recipesUnderTest } from "./harness.ts";

const { site, run, learn, replay, recipe, model, server } = recipesUnderTest();
const fields = input("Name", "name") + input("Weight (kg)", "weight");
const thanked = decide(done("Registered", "Thank you"));
const filling = [fill("Name", "{{name}}"), fill("Weight", "{{weight}}")];
const request = (name: string) => ({ task: "Register {{name}} in Portugal", vars: { name, weight: "70" } });

/** Learns the form, and takes the wait for a missing target out of the recipe. */
async function learned(): Promise<string> {
  site.pages["/"] = form(fields);
  const { recipeId } = await learn(request("Ana"), decide(...filling, click("Submit")), thanked);
  const steps = (await recipe(recipeId)).steps.map((step) => ({ ...step, action: { ...step.action, timeoutMs: 500 } }));
  await server().call("PATCH", `/recipes/${recipeId}`, { body: { steps } });
  site.received.length = 0;
  return recipeId;
}

test("a renamed label is found by its field, with no model, and saved as a new version", async () => {
  const id = await learned();
  site.pages["/"] = form(`${input("Weight (kg)", "weight")}<div>${input("Patient", "name")}</div>`);
  expect((await replay(request("Rui"))).recipeNote).toContain("Saved as version 3");
  expect(site.received).toEqual([{ name: "Rui", weight: "70" }]);
  expect((await recipe(id)).steps[0].action.target.name).toBe("Patient");
  const versions = (await server().get(`/recipes/${id}/versions`)).data;
  expect(versions.map(({ origin }) => origin)).toEqual(["mended", "edited", "learned"]);
});

test.each([
  ["the browser", "required"],
  ["the server", ""],
])("a new field that %s requires is mended in, and the next row is sent once", async (_, required) => {
  const id = await learned();
  const page = fields + input("Country", "country", required);
  site.pages["/"] = form(page);
  site.pages["/send"] = ({ country }) =>
    country ? "<h1>Thank you</h1>" : html(form(`<p class=error>Country is required</p>${page}`), 422);
  const mended = await run(request("Rui"), decide(...filling, fill("Country", "Portugal"), click("Submit")), thanked);
  expect(mended).toMatchObject({ status: "succeeded", recipeId: id });
  expect((await recipe(id)).steps).toHaveLength(4);
  site.received.length = 0;
  await replay(request("Eva"));
  expect(site.received).toEqual([{ name: "Eva", weight: "70", country: "Portugal" }]);
});

test("a model that takes over after the submit cannot send it again", async () => {
  await learned();
  site.pages["/send"] = "<h1>Received with thanks</h1>";
  const again = decide({ type: "goto", url: site.url }, fill("Name", "Rui C."), fill("Weight", "70"), click("Submit"));
  const mended = await run(request("Rui"), again, decide(done("Registered", "Received with thanks")));
  expect(mended.status).toBe("succeeded");
  expect(site.received).toEqual([{ name: "Rui", weight: "70" }]);
});

test("a submit that the server failed on ends the run, with no model and no second try", async () => {
  await learned();
  site.pages["/send"] = () => html("<h1>Thank you</h1>", 500);
  expect(await run(request("Rui"), decide(click("Submit")))).toMatchObject({ status: "failed", committed: true });
  expect(model.calls).toHaveLength(0);
  expect(site.received).toHaveLength(1);
});

test.each([
  [
    "a look-alike button of another form",
    `${form(fields, "<button>Enrol</button>")}<form method=post action=/wipe><button>Submit</button></form>`,
    "another form",
  ],
  [
    "labels that have swapped fields",
    form(input("Name", "weight") + input("Weight (kg)", "name")),
    "no longer the field",
  ],
  ["another unit", form(input("Name", "name") + input("Weight (lb)", "weight")), "Weight (kg)"],
  [
    "a box that comes ticked",
    form(`${fields}<label><input type=checkbox name=paid checked> Add insurance</label>`),
    "came ticked",
  ],
])("nothing is sent past %s", async (_, page, cause) => {
  const id = await learned();
  site.pages["/"] = page;
  const stopped = await run(request("Rui"), decide(giveUp));
  expect(stopped).toMatchObject({ committed: false, error: { code: "gave_up" } });
  expect(stopped.recipeNote).toContain(cause);
  expect(site.received).toEqual([]);
  expect((await recipe(id)).version).toBe(2);
});

test("putting one row's bad value right does not change the recipe", async () => {
  const id = await learned();
  site.pages["/send"] = ({ name }) =>
    name === "?" ? html(form(`<p class=error>Name is invalid</p>${fields}`), 422) : "<h1>Thank you</h1>";
  const mended = await run(
    request("?"),
    decide(fill("Name", "Unknown"), fill("Weight", "70"), click("Submit")),
    thanked,
  );
  expect(mended.status).toBe("succeeded");
  expect((await recipe(id)).version).toBe(2);
});

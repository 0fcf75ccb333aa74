import { expect, test } from "bun:test";
import { click, decide, done, fill, form, input, recipesUnderTest } from "./harness.ts";

const { site, run, learn, replay, recipe, server, start, until } = recipesUnderTest();
const secrets = { pin: { value: "s3cret-pin", domains: ["127.0.0.1"] } };
const call = (method: string, path: string, body?: unknown, as?: string) => server().call(method, path, { body, as });

async function learned(): Promise<string> {
  site.pages["/"] = form(input("Name", "name") + input("PIN", "pin"));
  const script = [
    decide(fill("Name", "Ana"), fill("PIN", "{{pin}}"), click("Submit")),
    decide(done("Registered", "Thank you")),
  ];
  const spare = { value: "never-typed", domains: ["127.0.0.1"] };
  return (
    await learn({ task: "Register this person", vars: { name: "Ana" }, secrets: { ...secrets, spare } }, ...script)
  ).recipeId;
}

test("a recipe lists the domains and secrets that it needs, and runs by its id", async () => {
  const id = await learned();
  const stored = await recipe(id);
  expect(stored).toMatchObject({ vars: ["name"], domains: ["127.0.0.1"], origin: "learned" });
  expect(stored.secrets).toEqual({ pin: ["127.0.0.1"] });
  expect(JSON.stringify(stored)).not.toContain("s3cret");

  await replay({ recipe: id, vars: { name: "Rui" }, secrets });
  expect(site.received[1]).toEqual({ name: "Rui", pin: "s3cret-pin" });
  expect((await call("POST", "/runs", { recipe: id, vars: { name: "Rui" } })).body.error.message).toContain(
    "secrets.pin",
  );
  expect((await call("POST", "/runs", { recipe: id, secrets })).body.error.message).toContain("vars.name");
  expect((await call("DELETE", `/recipes/${id}`)).status).toBe(200);
  expect((await call("POST", "/runs", { recipe: id })).status).toBe(404);
});

test("a replay waits for approval like any run", async () => {
  const id = await start({ recipe: await learned(), vars: { name: "Rui" }, secrets, approve: "submits" });
  const { waiting } = await until(id, (each) => each.waiting);
  await server().post(`/runs/${id}/answer`, { id: waiting.id, approve: false });
  expect((await until(id, () => false)).error.code).toBe("approval_denied");
  expect(site.received).toHaveLength(1);
});

test("an edit is the next version, and must keep within the recipe's own lists", async () => {
  const id = await learned();
  const stored = await recipe(id);
  const withStep = (action: object) => call("PATCH", `/recipes/${id}`, { steps: [{ action }, ...stored.steps] });
  expect((await withStep({ type: "goto", url: "http://localhost/" })).body.error.message).toContain(
    "not in the recipe's domains",
  );
  expect((await withStep(fill("Name", "{{spare}}"))).body.error.message).toContain("{{spare}}");

  stored.steps[0].action.value = "Dr {{name}}";
  expect((await call("PATCH", `/recipes/${id}`, stored)).body).toMatchObject({ version: 2, origin: "edited" });
  expect((await call("PATCH", `/recipes/${id}`, stored)).status).toBe(409);
  await replay({ recipe: id, vars: { name: "Rui" }, secrets });
  expect(site.received[1].name).toBe("Dr Rui");
});

test("a replay reaches no host and gives away no secret that the recipe does not list", async () => {
  const id = await learned();
  const elsewhere = site.url.replace("127.0.0.1", "localhost");
  const everywhere = { pin: { ...secrets.pin, domains: ["127.0.0.1", "localhost"] } };
  const request = { recipe: id, vars: { name: "Rui" }, secrets: everywhere, url: elsewhere };
  expect((await run(request)).error.code).toBe("blocked_url");
  await call("PATCH", `/recipes/${id}`, { domains: ["127.0.0.1", "localhost"] });
  expect((await run(request)).error.code).toBe("blocked_secret");
  expect(site.received).toHaveLength(1);
});

test("import refuses a changed recipe, and asks for trust in an unknown signer", async () => {
  const id = await learned();
  const signed = await server().get(`/recipes/${id}/export`);
  const { key } = await server().post("/keys", { name: "Another" });
  expect((await call("GET", `/recipes/${id}`, undefined, key)).status).toBe(404);
  expect((await call("POST", "/recipes/import", signed)).status).toBe(201);

  const changed = { ...signed, trust: true, recipe: { ...signed.recipe, domains: ["127.0.0.1", "localhost"] } };
  expect((await call("POST", "/recipes/import", changed, key)).status).toBe(400);
  const asked = await call("POST", "/recipes/import", signed, key);
  expect(asked).toMatchObject({ status: 403, body: { error: { details: { signer: signed.signer } } } });
  expect((await call("POST", "/recipes/import", { ...signed, trust: "someone else" }, key)).status).toBe(403);
  expect((await server().get("/recipes", { as: key })).data).toEqual([]);

  const { body } = await call("POST", "/recipes/import", { ...signed, trust: signed.signer }, key);
  expect((await call("POST", "/recipes/import", signed, key)).status).toBe(201);
  const replayed = await server().run({ recipe: body.id, vars: { name: "Rui" }, secrets }, { as: key });
  expect(replayed).toMatchObject({ status: "succeeded", via: "recipe" });
});

test("a recipe from before receipts replays with no model, gains one, and then knows a denial", async () => {
  site.pages["/"] = form(input("Name", "name"));
  const { recipeId } = await learn(
    { task: "Register {{name}}", vars: { name: "Ana" } },
    decide(fill("Name", "Ana"), click("Submit")),
    decide(done("Ok", "Thank you")),
  );
  const steps = [{ action: fill("Name", "{{name}}") }, { action: click("Submit"), submits: true }];
  await call("PATCH", `/recipes/${recipeId}`, { steps });
  expect((await server().get(`/recipes/${recipeId}/export`)).format).toBe("legwork-recipe/1");

  await replay({ recipe: recipeId, vars: { name: "Rui" } });
  expect(await recipe(recipeId)).toMatchObject({ version: 2, steps: [{}, { receipts: [{ proof: ["# Thank you"] }] }] });
  expect((await server().get(`/recipes/${recipeId}/export`)).format).toBe("legwork-recipe/2");
  site.pages["/send"] = "<h1>Thank you, aber das ging nicht</h1>";
  const denied = await run({ recipe: recipeId, vars: { name: "Eva" }, limits: { modelCalls: 0 } });
  expect(denied.error).toMatchObject({ code: "not_verified", reason: "unfamiliar" });
});

test("a recipe keeps its run's confirm, for those who run it by its id", async () => {
  site.pages["/"] = form(input("Name", "name"));
  site.pages["/list"] = () => site.received.map(({ name }) => `<li>${name}`).join("");
  const confirm = { url: new URL("/list", site.url).href, shows: ["{{name}}"] };
  const request = { task: "Register {{name}}", vars: { name: "Ana" }, confirm };
  const { recipeId } = await learn(
    request,
    decide(fill("Name", "Ana"), click("Submit")),
    decide(done("Ok", "Thank you")),
  );
  expect((await replay({ recipe: recipeId, vars: { name: "Rui" } })).verified).toBe("confirmed");
  const loose = await call("POST", "/runs", { ...request, confirm: { ...confirm, task: "Find it somehow" } });
  expect(loose).toMatchObject({ status: 400, body: { error: { details: { field: "confirm.task" } } } });
});

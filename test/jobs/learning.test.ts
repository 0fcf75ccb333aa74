import { afterAll, beforeEach, expect, test } from "bun:test";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { LOOSE, people, registering, startFormSite } from "./form-site.ts";

const site = startFormSite();
const model = startScriptedModel();
const server = await startServer(model.env);
afterAll(() => Promise.all([server, site, model].map((each) => each[Symbol.asyncDispose]())));
beforeEach(site.reset);

/** Each test words its task its own way, so that it finds no recipe of another's. */
const runJob = (wording: string, fields: object) =>
  server.post("/jobs?wait=true", { task: `${LOOSE} ${wording}`, url: site.url, ...fields });
const runsOf = async (job: { id: string }) => (await server.get(`/runs?jobId=${job.id}`)).data.reverse();

test("a job that needs a model makes the calls of one item", async () => {
  model.play({ decision: [registering()] });
  const items = people(16);
  const job = await runJob("at once", { items });
  const [first, ...rest] = await runsOf(job);
  expect(job).toMatchObject({ status: "succeeded", usage: first.usage });
  expect(model.calls).toHaveLength(3);
  expect(rest.map((run) => run.via)).toEqual(items.slice(1).map(() => "recipe"));
  expect(site.sorted()).toEqual(items);

  const body = new FormData();
  body.set("job", JSON.stringify({ recipe: first.recipeId }));
  body.set("items", new File(["NAME;CODE\nAna;z"], "more.csv"));
  expect(await server.post("/jobs?wait=true", body)).toMatchObject({ status: "succeeded", usage: { modelCalls: 0 } });
  expect(site.received.at(-1)).toEqual({ name: "Ana", code: "z" });
});

test("when the first item fails, the second learns alone", async () => {
  model.play({ decision: [decide({ type: "give_up", reason: "Not today." }), registering()] });
  const job = await runJob("in turn", { items: people(5) });
  expect(job.counts).toMatchObject({ failed: 1, succeeded: 4 });
  expect(model.calls).toHaveLength(4);
});

test("when the page changes under a job, one item mends the recipe for all", async () => {
  model.play({ decision: [registering(), registering(), registering("Proceed")] });
  site.onSend = () => {
    site.button = '<button name="next">Proceed</button>';
  };
  const items = people(6);
  const job = await runJob("come what may", { items });
  expect(job).toMatchObject({ status: "succeeded" });
  expect((await runsOf(job)).filter((run) => run.usage.modelCalls > 0)).toHaveLength(2);
  expect(site.sorted()).toEqual(items);
});

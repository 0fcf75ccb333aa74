import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { ROOT } from "../../test/support/cli.ts";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { apiAt, spawnServer, until } from "../../test/support/server.ts";
import { collectAnswers, compareAnswers } from "./answers.ts";
import type { Ended, Unfinished } from "./fill.ts";
import { ended, REGISTER, REPEATED, secrets, storeEndedWork, storeUnfinishedWork } from "./fill.ts";
import { command, OLD_ROOT, type Server, spawnOldServer } from "./old-code.ts";
import { check } from "./report.ts";
import { type Site, startSite } from "./site.ts";
import { openApiOf } from "./surface.ts";

const REPLAYED = { status: "succeeded", via: "recipe", usage: { modelCalls: 0 } };

async function continueWork(server: Server, site: Site, work: Unfinished): Promise<void> {
  const api = apiAt(server.origin, work.key);
  site.recover();
  await check("the unfinished job ends", { counts: { succeeded: 3 } }, () => ended(api, `/jobs/${work.job.id}`));
  await check("the queued run runs", { status: "succeeded" }, () => ended(api, `/runs/${work.queued.id}`));
  await check("the run that was cut off says so", { error: { code: "interrupted" } }, () =>
    ended(api, `/runs/${work.running.id}`),
  );
  await check("each of their rows arrived once, with its secret", ["Early", "Late 1", "Late 2", "Queued"], () => {
    const names = site.received.filter(({ pin }) => pin === secrets.pin.value).map(({ name }) => name ?? "");
    return names.filter((name) => /^(Early|Late|Queued)/.test(name)).sort();
  });
  await check("the pending webhook arrives, signed as before", { data: { id: work.told.id } }, async () => {
    const { body, headers } = await until(() => site.hooks[0], 150_000);
    return new Webhook(work.webhookSecret).verify(body, headers);
  });
}

async function checkRecipes(server: Server, site: Site, { key, recipes }: Ended): Promise<void> {
  const api = apiAt(server.origin, key);
  const register = (name: string) => ({ vars: { name, team: "Red" }, secrets });
  await check("a recipe is found by its task", { ...REPLAYED, recipeId: recipes.form }, () =>
    api.run({ task: REGISTER, url: `${site.url}/form`, ...register("Rui") }),
  );
  await check("and sends the new values", { name: "Rui", pin: secrets.pin.value, team: "Red", agreed: "on" }, () =>
    site.received.at(-1),
  );
  await check("a recipe reads its result afresh", { ...REPLAYED, result: 84 }, () =>
    api.run({ recipe: recipes.price, vars: { item: "Rice" } }),
  );
  await check("another tenant imports the old export, and replays it", REPLAYED, async () => {
    const { id } = await server.post("/recipes/import", { ...recipes.exported, trust: recipes.exported.signer });
    return server.run({ recipe: id, ...register("Mei") });
  });
}

async function checkTheRest(server: Server, site: Site, work: Ended): Promise<void> {
  const api = apiAt(server.origin, work.key);
  const account = { task: 'Wait for "member=ana"', url: `${site.url}/account` };
  const succeeded = { status: "succeeded" };
  await check("a profile is still signed in", succeeded, () => api.run({ ...account, session: { profile: "club" } }));
  await check("so is a session, with its token", succeeded, () => api.run(account, { as: work.session.token }));
  await check("a revoked key stays revoked", { status: 401 }, () => api.call("GET", "/runs", { as: work.revokedKey }));
  await check("an Idempotency-Key is remembered", { body: { id: work.repeated.id } }, () =>
    api.call("POST", "/runs", REPEATED),
  );
  await check("the ended job's bad row is mended and sent", { counts: { succeeded: 2 } }, async () => {
    await api.post(`/jobs/${work.job.id}/retry`, { items: [{ index: 1, vars: { team: "Blue" } }] });
    return ended(api, `/jobs/${work.job.id}`);
  });
  await check("the paused schedule resumes", { pin: secrets.pin.value }, async () => {
    await api.post(`/schedules/${work.schedule.id}/resume`);
    return until(() => site.received.find(({ name }) => name === "Ed"), 90_000);
  });
}

export async function checkData(): Promise<void> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-upgrade-"));
  const folder = (name: string): string => join(scratch.path, name);
  await using site = startSite();
  await using model = startScriptedModel();
  const env = { ...model.env, LEGWORK_API_KEY: "operator-key", DATA_DIR: folder("data") };

  await using old = await spawnOldServer(env);
  const work = await storeEndedWork(old, model, site);
  const unfinished = await storeUnfinishedWork(old, site);
  const answers = await collectAnswers(apiAt(old.origin, work.key), await openApiOf(old));
  const keys = await collectAnswers(old, { paths: { "/api/v1/keys": { get: { responses: {} } } } });
  command(OLD_ROOT, ["backup", folder("backup")], env);
  await old.kill("SIGTERM");

  await using upgraded = await spawnServer(env);
  await compareAnswers("a tenant's data", answers, apiAt(upgraded.origin, work.key));
  await compareAnswers("the operator's keys", keys, upgraded);
  await continueWork(upgraded, site, unfinished);
  await checkRecipes(upgraded, site, work);
  await checkTheRest(upgraded, site, work);
  await upgraded.kill("SIGTERM");

  const elsewhere = { ...env, DATA_DIR: folder("restored") };
  command(ROOT, ["restore", folder("backup")], elsewhere);
  await using restored = await spawnServer(elsewhere);
  const busy = apiAt(restored.origin, unfinished.key);
  await check("the backup's unfinished job is paused", { status: "paused" }, () =>
    busy.get(`/jobs/${unfinished.job.id}`),
  );
  await restored.post("/restore/resume");
  await compareAnswers("the restored backup", answers, apiAt(restored.origin, work.key));
  await check("and ends once it is resumed", { counts: { succeeded: 3 } }, () =>
    ended(busy, `/jobs/${unfinished.job.id}`),
  );
}

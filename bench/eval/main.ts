import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InvalidArgumentError, program } from "commander";
import { startApp } from "../../src/app.ts";
import { readSettings } from "../../src/base/settings.ts";
import { Legwork } from "../../src/client/index.ts";
import { configuredProviders } from "../../src/models/providers/index.ts";
import { play, type Score } from "./episode.ts";
import { gauntletEpisodes } from "./gauntlet.ts";
import { miniwobEpisodes, UNWINNABLE } from "./miniwob.ts";
import { scoreLine, summary } from "./report.ts";

function whole(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const { args: wanted } = program
  .name("bun run eval")
  .description("Scores Legwork with the model that .env or the environment sets. See docs/evaluation.md.")
  .argument("[names...]", "suites (miniwob, gauntlet, impossible) or single tasks; all by default")
  .option("--seeds <count>", "episodes of each MiniWoB++ task", whole, 1)
  .option("--sample <count>", "play only this many, in a fixed shuffled order", whole)
  .option("--minutes <count>", "start no episode after this long", whole)
  .option("--calls <count>", "most model calls in an episode", whole, 15)
  .option("--timeout <seconds>", "longest episode", whole, 600)
  .option("--out <file>", "write every episode's score there, as JSON")
  .parse();
const options = program.opts();

const seeds = Array.from({ length: options.seeds }, (_, index) => index + 1);
const gauntlet = await gauntletEpisodes();
const namesIn = (episodes: typeof gauntlet): string[] => episodes.flatMap(({ suite, name }) => [suite, name]);
const isGauntletAlone = wanted.length > 0 && wanted.every((name) => namesIn(gauntlet).includes(name));
const all = [...(isGauntletAlone ? [] : await miniwobEpisodes(seeds)), ...gauntlet];
const leftOut = Object.entries(UNWINNABLE).map(([name, reason]) => ({ name, note: `${name} is left out: ${reason}.` }));
for (const { name, note } of leftOut) if (wanted.includes(name)) program.error(note);
const unknown = wanted.filter((name) => !namesIn(all).includes(name));
if (unknown.length > 0) program.error(`There is no suite or task called ${unknown.join(", ")}.`);

const chosen = all.filter(({ suite, name }) => wanted.length === 0 || wanted.includes(suite) || wanted.includes(name));
const shuffled = chosen.toSorted((a, b) => Bun.hash.crc32(a.name) - Bun.hash.crc32(b.name));
const episodes = options.sample ? shuffled.slice(0, options.sample) : chosen;

const apiKey = crypto.randomUUID();
const settings = readSettings({
  PORT: "0",
  HOST: "127.0.0.1",
  LEGWORK_API_KEY: apiKey,
  LOG_LEVEL: "error",
  DRAIN_TIMEOUT_MS: "0",
  ALLOW_PRIVATE_HOSTS: "127.0.0.1,localhost",
  // Never the operator's own database, queue or schedule.
  DATABASE_URL: "",
  REDIS_URL: "",
  BUCKET_NAME: "",
  SCHEDULE_INTERVAL_MS: "",
});
const providers = configuredProviders(settings);
if (providers.length === 0) program.error("Set a model first: see docs/models.md.");
for (const { name, strong, fast } of providers) console.log(`${name}: ${strong}, ${fast}`);

const DATA_DIR = mkdtempSync(join(tmpdir(), "legwork-eval-"));
const app = await startApp({ ...settings, DATA_DIR });
const scores: Score[] = [];
let isOver = false;

async function playAll(): Promise<void> {
  const legwork = new Legwork({ url: app.origin, apiKey });
  const deadline = Date.now() + (options.minutes ?? Number.POSITIVE_INFINITY) * 60_000;
  for (const episode of episodes) {
    if (Date.now() > deadline) break;
    const score = await play(legwork, episode, { modelCalls: options.calls, timeoutMs: options.timeout * 1000 });
    if (isOver) break;
    scores.push(score);
    console.log(scoreLine(score));
    if (options.out) await Bun.write(options.out, JSON.stringify(scores, null, 2));
  }
}

// An interrupted evaluation still reports the episodes that it has played.
try {
  await Promise.race([playAll(), once(process, "SIGINT"), once(process, "SIGTERM")]);
} finally {
  isOver = true;
  console.log(`\n${summary(scores)}`);
  if (scores.some(({ suite }) => suite === "miniwob")) for (const { note } of leftOut) console.log(note);
  await app.close();
  rmSync(DATA_DIR, { recursive: true, force: true });
}
process.exit();

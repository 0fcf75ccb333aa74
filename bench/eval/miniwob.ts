import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { within } from "../../src/base/deadline.ts";
import { run } from "../support/tools.ts";
import type { Episode } from "./episode.ts";

/** MiniWoB++ (Liu et al. 2018, after Shi et al. 2017), as the Farama Foundation packages it under the MIT licence. */
const PACKAGE = "miniwob==1.1.0";
const INSTALLED = join(import.meta.dir, "../../.tools/miniwob");
const PAGES = join(INSTALLED, "miniwob/html");

/** No input earns these a reward of 1, not even plain Puppeteer's, so they are left out of the score. */
export const UNWINNABLE: Record<string, string> = {
  "hover-shape": "its page never ends the episode, and gives no reward",
  "chase-circle": "it takes off reward for each millisecond before the pointer first arrives",
};

/**
 * Starts one seeded episode with no time limit. The reward goes out over a WebSocket and is never shown, so that the
 * agent can neither read its score nor take the report for a form's request.
 */
const harness = (seed: number): string => `
<style>#reward-display, #click-canvas, #sync-task-cover { display: none !important }</style>
<script>
  addEventListener("load", () => {
    const socket = new WebSocket("ws://" + location.host + "/report");
    const report = (message) => socket.send(JSON.stringify(message));
    const endEpisode = core.endEpisode;
    core.countdownTimer = () => {};
    core.endEpisode = (...given) => {
      if (core.EP_TIMER === null) return;
      endEpisode(...given);
      report({ reward: WOB_RAW_REWARD_GLOBAL });
      document.body.innerHTML = '<p style="background: white">Your answer was received. This task is over.</p>';
    };
    socket.onopen = () => {
      Math.seedrandom("${seed}");
      core.startEpisodeReal();
      clearTimeout(core.EP_TIMER);
      const said = core.getUtterance();
      report({ task: said.utterance ?? said });
    };
  });
</script>`;

function serve(seed: number) {
  const task = Promise.withResolvers<string>();
  const reward = Promise.withResolvers<number>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    websocket: {
      message(_, text) {
        const message = JSON.parse(String(text));
        if ("task" in message) task.resolve(message.task);
        else reward.resolve(message.reward);
      },
    },
    async fetch(request, server) {
      if (server.upgrade(request)) return;
      const { pathname } = new URL(request.url);
      const file = Bun.file(join(PAGES, pathname));
      if (!(await file.exists())) return new Response("Not found", { status: 404 });
      if (!pathname.endsWith(".html")) return new Response(file);
      return new Response((await file.text()) + harness(seed), {
        headers: { "content-type": "text/html; charset=utf-8" },
      });
    },
  });
  return { server, task: task.promise, reward: reward.promise };
}

export async function miniwobEpisodes(seeds: number[]): Promise<Episode[]> {
  if (!existsSync(PAGES))
    run(["python3", "-m", "pip", "install", "--quiet", "--no-deps", "--target", INSTALLED, PACKAGE]);
  const names = readdirSync(join(PAGES, "miniwob")).flatMap((file) => file.match(/^(.*)\.html$/)?.[1] ?? []);
  const winnable = names.filter((name) => !(name in UNWINNABLE));
  return winnable.sort().flatMap((name) =>
    seeds.map((seed) => ({
      suite: "miniwob",
      name,
      async setUp(session) {
        const { server, task, reward } = serve(seed);
        await session.act([{ type: "goto", url: `${server.url}miniwob/${name}.html` }]);
        return {
          task: await within(10_000, task, () => Promise.reject(new Error(`The page of ${name} did not start.`))),
          // Partial rewards do not count.
          judge: async () => (await within(500, reward, () => 0)) >= 1,
          [Symbol.dispose]: () => void server.stop(true),
        };
      },
    })),
  );
}

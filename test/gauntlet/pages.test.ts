import { test } from "bun:test";
import { cases } from "./cases.ts";
import { type Player, playCase } from "./play-case.ts";
import { reusedTabs, usesRefs } from "./tabs.ts";

const openTabs = reusedTabs();

async function play(path: string): Promise<void> {
  const { actions } = await Bun.file(path).json();
  await playCase(path, async (url): Promise<Player> => {
    const page = await openTabs({ fresh: usesRefs(actions) });
    await page.must({ type: "goto", url });
    return {
      ...page,
      give: (name, content) => page.files.save(name, new Blob([content])),
      act: async (action) => (await page.act(action)).result,
      read: (file) => Bun.file(file.url).text(),
    };
  });
}

// Most of a case is waiting, so four play at once.
const queues = Array.from({ length: 4 }, () => Promise.resolve());
for (const [index, { name, path }] of cases.entries()) {
  test.concurrent(name, () => {
    const queue = index % queues.length;
    const played = queues[queue]!.then(() => play(path));
    queues[queue] = played.catch(() => {});
    return played;
  }, 180_000);
}

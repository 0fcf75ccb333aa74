import { describe, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sharedChrome } from "../support/browser.ts";
import { type Player, playCase } from "./play-case.ts";

const openTabs = sharedChrome();

async function open(url: string): Promise<Player> {
  const page = await openTabs();
  await page.must({ type: "goto", url });
  return {
    ...page,
    give: (name, content) => page.files.save(name, new Blob([content])),
    act: async (action) => (await page.act(action)).result,
    read: (file) => Bun.file(file.url).text(),
  };
}

for (const set of ["cases", "harder"]) {
  describe(set, () => {
    const folder = join(import.meta.dir, set);
    const names = readdirSync(folder).flatMap((file) => file.match(/^(.*)\.json$/)?.[1] ?? []);
    // Most of a case is waiting, so three play at once.
    const lanes = [Promise.resolve(), Promise.resolve(), Promise.resolve()];
    let next = 0;
    for (const name of names.sort()) {
      test.concurrent(name, () => {
        const lane = next++ % lanes.length;
        const played = lanes[lane]!.then(() => playCase(join(folder, `${name}.json`), open));
        lanes[lane] = played.catch(() => {});
        return played;
      }, 180_000);
    }
  });
}

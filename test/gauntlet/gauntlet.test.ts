import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sharedChrome } from "../support/browser.ts";
import { serveCases } from "./site.ts";

const openTabs = sharedChrome();

async function play(folder: string, name: string) {
  const { actions, files = {}, expect: wanted } = await Bun.file(join(folder, `${name}.json`)).json();
  const site = serveCases(folder);
  using _ = { [Symbol.dispose]: site.stop };
  await using page = await openTabs();
  for (const [file, content] of Object.entries<string>(files)) await page.files.save(file, new Blob([content]));
  await page.must({ type: "goto", url: `${site.origin}/${name}.html` });

  const snapshot = await page.see("full");
  for (const text of wanted.snapshotHas ?? []) expect(snapshot).toContain(text);
  for (const text of wanted.snapshotLacks ?? []) expect(snapshot).not.toContain(text);
  for (const text of wanted.viewHas ?? []) expect(await page.see()).toContain(text);

  const results: any[] = [];
  for (const action of wanted.error ? actions.slice(0, -1) : actions) results.push(await page.must(action));
  // A target that will never come is not worth the whole wait here.
  if (wanted.error) expect((await page.fails({ timeoutMs: 1500, ...actions.at(-1) }))?.code).toBe(wanted.error);

  if ("report" in wanted) {
    for (let tries = 0; tries < 100 && !Bun.deepEquals(site.reports.at(-1), wanted.report); tries++)
      await Bun.sleep(25);
    expect(site.reports.at(-1)).toEqual(wanted.report);
  }
  if (wanted.noReport) expect(await Bun.sleep(200).then(() => site.reports)).toEqual([]);
  const read = results[actions.findLastIndex((action: any) => action.type === "read")]?.text;
  for (const text of wanted.readHas ?? []) expect(read).toContain(text);
  if (wanted.download) {
    const { file } = results.findLast((result) => result.file);
    expect(file.name).toBe(wanted.download.name);
    expect(await Bun.file(file.url).text()).toContain(wanted.download.contains);
  }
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
        const played = lanes[lane]!.then(() => play(folder, name));
        lanes[lane] = played.catch(() => {});
        return played;
      }, 180_000);
    }
  });
}

// Plays a case that is stored under pages/.
import { expect } from "bun:test";
import { basename, dirname } from "node:path";
import type { ActionResult, FileInfo } from "../../src/contract/actions.ts";
import { expectReport } from "./reports.ts";
import { serveCases } from "./site.ts";

/** A tab that shows a case's page, wherever its browser comes from. */
export interface Player extends AsyncDisposable {
  give(name: string, content: string): Promise<unknown>;
  see(view: "page" | "full"): Promise<string>;
  act(action: object): Promise<ActionResult>;
  read(file: FileInfo): Promise<string>;
}

/** Plays the case whose JSON is at `path`, and throws if anything is not as that expects. */
export async function playCase(path: string, open: (url: string) => Promise<Player>) {
  const { actions, files = {}, expect: wanted } = await Bun.file(path).json();
  const site = serveCases(dirname(path));
  using _ = { [Symbol.dispose]: site.stop };
  await using page = await open(`${site.origin}/${basename(path, ".json")}.html`);
  for (const [file, content] of Object.entries<string>(files)) await page.give(file, content);

  const snapshot = await page.see("full");
  for (const text of wanted.snapshotHas ?? []) expect(snapshot).toContain(text);
  for (const text of wanted.snapshotLacks ?? []) expect(snapshot).not.toContain(text);
  for (const text of wanted.viewHas ?? []) expect(await page.see("page")).toContain(text);

  const results: any[] = [];
  for (const action of wanted.error ? actions.slice(0, -1) : actions) {
    const result = await page.act(action);
    if (!result.ok) throw new Error(`${JSON.stringify(action)}: ${result.error.code}: ${result.error.message}`);
    results.push(result);
  }
  // A target that will never come is not worth the whole wait here.
  if (wanted.error)
    expect(await page.act({ timeoutMs: 600, ...actions.at(-1) })).toMatchObject({ error: { code: wanted.error } });

  if ("report" in wanted) await expectReport(site.reports, wanted.report);
  if (wanted.noReport) {
    // Whatever the page has sent arrives before this request does.
    await page.act({ type: "goto", url: `${site.origin}/slow?ms=0` });
    expect(site.reports).toEqual([]);
  }
  const read = results[actions.findLastIndex((action: any) => action.type === "read")]?.text;
  for (const text of wanted.readHas ?? []) expect(read).toContain(text);
  if (wanted.download) {
    const { file } = results.findLast((result) => result.file);
    expect(file.name).toBe(wanted.download.name);
    expect(await page.read(file)).toContain(wanted.download.contains);
  }
}
